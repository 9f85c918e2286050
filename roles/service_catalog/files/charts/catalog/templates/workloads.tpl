{{- range $part, $own := dict "controller-manager" .Values.controllerManager "webhook" .Values.webhook }}
{{- $name := printf "%s-catalog-%s" $.Release.Name $part }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {chart: catalog-{{ $.Chart.Version }}}
spec:
  selector:
    matchLabels: {app: {{ $name }}}
  template:
    metadata:
      labels: {app: {{ $name }}}
    spec:
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      containers:
        - name: {{ $part }}
          image: {{ $.Values.image }}
          imagePullPolicy: {{ $.Values.imagePullPolicy }}
          args: [{{ $part }}, -v, {{ quote $own.verbosity }}]
          resources: {{ toJson $own.resources }}
{{- end }}
