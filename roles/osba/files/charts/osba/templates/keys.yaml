{{- $redisPassword := randAlphaNum 32 }}
# What is in Redis is useless without this key, so it cannot be edited, and it outlives the broker as the volume does.
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-encryption
  annotations: {helm.sh/resource-policy: keep}
immutable: true
data:
  key: {{ .Values.encryptionKey | default (randAlphaNum 32) | b64enc }}
---
# The catalog's login to the broker.
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-auth
data:
  username: {{ b64enc "catalog" }}
  password: {{ randAlphaNum 32 | b64enc }}
{{- if not .Values.redis.external }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-redis
data:
  password: {{ b64enc $redisPassword }}
  redis.conf: {{ printf "requirepass %s\n" $redisPassword | b64enc }}
{{- end }}
