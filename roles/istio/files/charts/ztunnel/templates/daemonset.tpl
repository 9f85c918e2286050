apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: ztunnel
spec:
  selector:
    matchLabels: {app: ztunnel}
  template:
    metadata:
      labels: {app: ztunnel}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      tolerations: [{operator: Exists}]
      containers:
        - name: istio-proxy
          image: {{ .Values.hub }}/ztunnel:{{ .Values.tag }}
          securityContext:
            capabilities: {add: [NET_ADMIN]}
