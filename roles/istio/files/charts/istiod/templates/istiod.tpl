{{- $suffix := printf "-%s" .Values.revision | trimSuffix "-" }}
{{- $labels := dict "app" "istiod" "istio.io/rev" (.Values.revision | default "default") | toJson }}
{{- $selector := .Values.revision | empty | ternary (toJson (dict "istio" "pilot")) $labels }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: istio{{ $suffix }}
data:
  mesh: {{ toYaml .Values.meshConfig | quote }}
---
# As in the real chart, this holds a template that must reach the cluster as it is.
apiVersion: v1
kind: ConfigMap
metadata:
  name: istio-sidecar-injector{{ $suffix }}
data:
  config: {{ "proxy: {{ .ProxyImage }} for {{ .ObjectMeta.Name }}" | quote }}
  values: {{ pick .Values "global" "cni" "profile" | toJson | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: istiod{{ $suffix }}
  labels: {{ $labels }}
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels: {{ $selector }}
  template:
    metadata:
      labels: {{ merge (fromJson $labels) (fromJson $selector) | toJson }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      nodeSelector: {{ toJson .Values.nodeSelector }}
      containers:
        - name: discovery
          image: {{ .Values.global.hub }}/pilot:{{ .Values.global.tag }}
---
apiVersion: v1
kind: Service
metadata:
  name: istiod{{ $suffix }}
spec:
  selector: {{ $labels }}
  ports: [{name: https-webhook, port: 443, targetPort: 15017}]
