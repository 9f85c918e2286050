---
global:
  hub: registry.invalid/sample
  tag: latest
  operatorManageWebhooks: false
profile: ""
revision: ""
revisionTags: []
replicaCount: 1
meshConfig: {}
nodeSelector: {}
podAnnotations: {}
cni:
  enabled: false
