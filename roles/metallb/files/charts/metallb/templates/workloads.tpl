{{- if and .Values.frrk8s.enabled .Values.speaker.frr.enabled }}
{{- fail "frrk8s.enabled and speaker.frr.enabled exclude each other" }}
{{- end }}
{{- $controller := include "labels" (list .Release.Name "controller") }}
{{- $speaker := include "labels" (list .Release.Name "speaker") }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-controller
  labels: {{ $controller }}
spec:
  selector:
    matchLabels: {{ $controller }}
  template:
    metadata:
      labels: {{ $controller }}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      containers:
        - name: controller
          image: registry.invalid/sample/metallb-controller:{{ .Chart.AppVersion }}
          args: ["--log-level={{ .Values.controller.logLevel }}"]
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-speaker
  labels: {{ $speaker }}
spec:
  selector:
    matchLabels: {{ $speaker }}
  template:
    metadata:
      labels: {{ $speaker }}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      hostNetwork: true
      containers:
        - name: speaker
          image: registry.invalid/sample/metallb-speaker:{{ .Chart.AppVersion }}
          args: ["--log-level={{ .Values.speaker.logLevel }}"]
          env:
            - name: METALLB_BGP_TYPE
              value: {{ .Values.frrk8s.enabled | ternary "frr-k8s" (.Values.speaker.frr.enabled | ternary "frr" "native") }}
          securityContext:
            capabilities: {add: [NET_RAW]}
