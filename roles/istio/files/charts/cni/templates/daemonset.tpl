apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: istio-cni-node
spec:
  selector:
    matchLabels: {k8s-app: istio-cni-node}
  template:
    metadata:
      labels: {k8s-app: istio-cni-node}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      tolerations: [{operator: Exists}]
      containers:
        - name: install-cni
          image: {{ .Values.global.hub }}/install-cni:{{ .Values.global.tag }}
          securityContext:
            capabilities: {add: [NET_ADMIN]}
