{{- $instance := printf "%s-%s" .Release.Name .Release.Namespace }}
{{- $labels := dict "app.kubernetes.io/name" "traefik" "app.kubernetes.io/instance" $instance | toJson }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels: {{ $labels }}
spec:
  replicas: {{ .Values.deployment.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{ $labels }}
  template:
    metadata:
      labels: {{ $labels }}
      annotations: {{ toJson .Values.deployment.podAnnotations }}
    spec:
      serviceAccountName: {{ .Release.Name }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      securityContext: {runAsNonRoot: true, runAsUser: 65532, runAsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: {{ .Release.Name }}
          {{- with .Values.image }}
          image: {{ .registry }}/{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          args:
            - --global.checkNewVersion={{ .Values.global.checkNewVersion }}
            - --global.sendAnonymousUsage={{ .Values.global.sendAnonymousUsage }}
            - --log.level={{ .Values.log.level }}
            - --ping=true
            {{- if .Values.api.dashboard }}
            - --api.dashboard=true
            {{- end }}
            - --entryPoints.traefik.address=:8080
            - --entryPoints.web.address=:8000
            - --entryPoints.websecure.address=:8443
            - --entryPoints.websecure.http.tls=true
            {{- with .Values.ports.web.http.redirections.entryPoint }}
            - --entryPoints.web.http.redirections.entryPoint.to=:443
            - --entryPoints.web.http.redirections.entryPoint.scheme={{ .scheme }}
            - --entryPoints.web.http.redirections.entryPoint.permanent={{ .permanent }}
            {{- end }}
            - --providers.kubernetesCRD=true
            - --providers.kubernetesIngress.ingressEndpoint.publishedService={{ .Release.Namespace }}/{{ .Release.Name }}
            {{- range .Values.additionalArguments }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: traefik, containerPort: 8080, protocol: TCP}
            - {name: web, containerPort: 8000, protocol: TCP}
            - {name: websecure, containerPort: 8443, protocol: TCP}
          readinessProbe:
            httpGet: {path: /ping, port: 8080}
            periodSeconds: 2
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{ $labels }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  {{- toYaml .Values.service.spec | nindent 2 }}
  selector: {{ $labels }}
  ports:
    - {name: web, port: 80, targetPort: web, protocol: TCP}
    {{- if .Values.ports.websecure.expose.default }}
    - {name: websecure, port: 443, targetPort: websecure, protocol: TCP}
    {{- end }}
