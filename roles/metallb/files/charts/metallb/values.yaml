---
controller:
  logLevel: info
speaker:
  logLevel: info
  frr:
    enabled: false
frrk8s:
  enabled: true
crds:
  validationFailurePolicy: Fail
