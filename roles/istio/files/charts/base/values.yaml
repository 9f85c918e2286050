---
global:
  istioNamespace: istio-system
base:
  validationFailurePolicy: Ignore
defaultRevision: default
