---
image: registry.invalid/sample/service-catalog:0.5.3
imagePullPolicy: Always
nodeSelector: {}
webhook:
  verbosity: 10
  resources: {}
controllerManager:
  verbosity: 10
  resources: {}
