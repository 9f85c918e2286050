---
global:
  checkNewVersion: false
  sendAnonymousUsage: false
image:
  registry: docker.io
  repository: traefik
  tag: ""
  pullPolicy: IfNotPresent
deployment:
  replicas: 1
  podAnnotations: {}
nodeSelector: {}
log:
  level: INFO
additionalArguments: []
api:
  dashboard: true
ingressRoute:
  dashboard:
    enabled: false
ingressClass:
  name: traefik
  isDefaultClass: true
ports:
  web:
    http:
      redirections:
        entryPoint: {}
  websecure:
    expose:
      default: true
service:
  annotations: {}
  spec:
    type: LoadBalancer
tlsStore: {}
