{{- $name := .Release.Name }}
{{- $labels := include "osba.labels" (list . "broker") }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $password := randAlphaNum 32 }}
{{- $ca := genCA "osba-ca" 3650 }}
{{- $certificate := genSignedCert $name nil (list $host) 3650 $ca }}
{{- $credentials := dict
  "AZURE_SUBSCRIPTION_ID" (required "azure.subscriptionId is required" .Values.azure.subscriptionId | b64enc)
  "AZURE_TENANT_ID" (required "azure.tenantId is required" .Values.azure.tenantId | b64enc)
  "AZURE_CLIENT_ID" (required "azure.clientId is required" .Values.azure.clientId | b64enc)
  "AZURE_CLIENT_SECRET" (required "azure.clientSecret is required" .Values.azure.clientSecret | b64enc) }}
{{- with .Values.redis.password }}
{{- $_ := set $credentials "REDIS_PASSWORD" (b64enc .) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-credentials
data: {{ toJson $credentials }}
---
# The catalog's login to the broker.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-auth
data:
  username: {{ b64enc "catalog" }}
  password: {{ b64enc $password }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-tls
type: kubernetes.io/tls
data:
  tls.crt: {{ b64enc $certificate.Cert }}
  tls.key: {{ b64enc $certificate.Key }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{ $labels }}
  template:
    metadata:
      labels: {{ $labels }}
      annotations:
        # The broker reads these only when it starts.
        checksum/credentials: {{ toJson $credentials | sha256sum | quote }}
        checksum/certificate: {{ sha256sum $certificate.Cert | quote }}
        checksum/password: {{ sha256sum $password | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "osba.pod" . | nindent 6 }}
      containers:
        - name: broker
          image: {{ required "image is required" .Values.image | quote }}
          envFrom:
            - secretRef: {name: {{ $name }}-credentials}
          env:
            {{- $redis := .Values.redis.external | default (dict "host" (printf "%s-redis" $name) "port" 6379 "tls" false) }}
            {{- $env := dict
              "LOG_LEVEL" .Values.logLevel
              "MIN_STABILITY" .Values.minStability
              "AZURE_ENVIRONMENT" .Values.azure.environment
              "API_SERVER_PORT" 8443
              "API_SERVER_TLS_CERT_PATH" "/tls/tls.crt"
              "API_SERVER_TLS_KEY_PATH" "/tls/tls.key"
              "REDIS_HOST" $redis.host
              "REDIS_PORT" $redis.port
              "REDIS_ENABLE_TLS" $redis.tls }}
            {{- range $key, $value := mergeOverwrite $env .Values.env }}
            - {name: {{ quote $key }}, value: {{ quote $value }}}
            {{- end }}
            - {name: CRYPTO_AES256_KEY, valueFrom: {secretKeyRef: {name: {{ $name }}-encryption, key: key}}}
            - {name: BASIC_AUTH_USERNAME, valueFrom: {secretKeyRef: {name: {{ $name }}-auth, key: username}}}
            - {name: BASIC_AUTH_PASSWORD, valueFrom: {secretKeyRef: {name: {{ $name }}-auth, key: password}}}
            {{- if not .Values.redis.external }}
            - {name: REDIS_PASSWORD, valueFrom: {secretKeyRef: {name: {{ $name }}-redis, key: password}}}
            {{- end }}
          ports: [{name: https, containerPort: 8443, protocol: TCP}]
          # Without its certificate the broker falls back to plain HTTP, which this probe does not accept.
          readinessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 5
          livenessProbe:
            tcpSocket: {port: https}
            initialDelaySeconds: 30
          resources: {{ toJson .Values.resources }}
          securityContext: {{ include "osba.confined" . }}
          volumeMounts: [{name: tls, mountPath: /tls, readOnly: true}]
      volumes:
        - name: tls
          secret: {secretName: {{ $name }}-tls}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
spec:
  selector: {{ $labels }}
  ports: [{name: https, port: 443, targetPort: https, protocol: TCP}]
---
apiVersion: servicecatalog.k8s.io/v1beta1
kind: ClusterServiceBroker
metadata:
  name: {{ $name }}
spec:
  url: https://{{ $host }}
  caBundle: {{ b64enc $ca.Cert }}
  authInfo:
    basic:
      secretRef: {name: {{ $name }}-auth, namespace: {{ quote .Release.Namespace }}}
