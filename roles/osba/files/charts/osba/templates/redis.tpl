{{- if not .Values.redis.external }}
{{- $name := printf "%s-redis" .Release.Name }}
{{- $labels := include "osba.labels" (list . "redis") }}
{{- /* It is left out of a rotation, which would otherwise have to restart Redis. */}}
{{- $password := lookup "v1" "Secret" .Release.Namespace $name | dig "data" "password" "" | b64dec | default (randAlphaNum 32) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
data:
  password: {{ b64enc $password }}
  redis.conf: {{ printf "requirepass %s\n" $password | b64enc }}
---
# This volume is the only record of which Azure resources belong to which service instance.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}
  annotations: {helm.sh/resource-policy: keep}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.redis.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote .Values.redis.size }}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{ $labels }}
  template:
    metadata:
      labels: {{ $labels }}
    spec:
      {{- include "osba.pod" . | nindent 6 }}
      containers:
        - name: redis
          image: {{ quote .Values.redis.image }}
          command: [redis-server, /config/redis.conf, --dir, /data, --appendonly, "yes", --appendfsync, always]
          ports: [{name: redis, containerPort: 6379, protocol: TCP}]
          readinessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 2
          resources: {{ toJson .Values.redis.resources }}
          securityContext: {{ include "osba.confined" . }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: config, mountPath: /config, readOnly: true}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: {{ $name }}}
        - name: config
          secret: {secretName: {{ $name }}}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
spec:
  selector: {{ $labels }}
  ports: [{name: redis, port: 6379, targetPort: redis, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
spec:
  podSelector:
    matchLabels: {{ $labels }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{ include "osba.labels" (list . "broker") }}
{{- end }}
