{{- $name := printf "%s-encryption" .Release.Name }}
{{- $held := dig "data" "key" "" (lookup "v1" "Secret" .Release.Namespace $name) }}
# What is in Redis is useless without this key. So it is never rotated or edited, and it outlives the broker.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  annotations: {helm.sh/resource-policy: keep}
immutable: true
data:
  key: {{ b64enc .Values.encryptionKey | default $held | default (randAlphaNum 32 | b64enc) }}
