{{- $selector := dict "app" .Release.Name "istio" (trimPrefix "istio-" .Release.Name) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      annotations: {{ toJson .Values.podAnnotations }}
      labels:
        {{- toYaml $selector | nindent 8 }}
        app.kubernetes.io/name: {{ .Release.Name }}
        sidecar.istio.io/inject: "true"
        {{- with .Values.revision }}
        istio.io/rev: {{ quote . }}
        {{- end }}
    spec:
      nodeSelector: {{ toJson .Values.nodeSelector }}
      containers:
        - name: istio-proxy
          image: auto
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  {{- with .Values.service.loadBalancerIP }}
  loadBalancerIP: {{ quote . }}
  {{- end }}
  selector: {{ toJson $selector }}
  ports:
    - {name: http2, port: 80, protocol: TCP}
    - {name: https, port: 443, protocol: TCP}
