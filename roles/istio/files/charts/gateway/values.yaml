---
revision: ""
replicaCount: 1
nodeSelector: {}
podAnnotations: {}
service:
  type: LoadBalancer
  loadBalancerIP: ""
  annotations: {}
