---
# The broker's image. It has no default, because the project's own registry is abandoned.
image: ""
imagePullSecrets: []
replicas: 1
logLevel: INFO
minStability: PREVIEW
resources:
  requests: {cpu: 100m, memory: 64Mi}
  limits: {memory: 512Mi}
# More environment variables of the broker, such as REDIS_PREFIX, by name.
env: {}
podAnnotations: {}

# These apply to Redis as well.
nodeSelector:
  kubernetes.io/os: linux
tolerations: []

azure:
  environment: AzurePublicCloud
  subscriptionId: ""
  tenantId: ""
  clientId: ""
  clientSecret: ""

# 32 bytes that encrypt what the broker stores. Generated if empty.
encryptionKey: ""

redis:
  image: docker.io/library/redis:7.2-alpine
  size: 1Gi
  storageClass: ""
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 512Mi}
  # A Redis of your own, with host, port and tls. None is installed then.
  external: {}
  # The password of your own Redis.
  password: ""
