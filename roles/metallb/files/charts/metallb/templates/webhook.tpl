# The controller fills in this Secret and the webhook's caBundle.
apiVersion: v1
kind: Secret
metadata:
  name: metallb-webhook-cert
---
apiVersion: v1
kind: Service
metadata:
  name: metallb-webhook-service
spec:
  selector: {{ include "labels" (list .Release.Name "controller") }}
  ports: [{port: 443, targetPort: 9443}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: metallb-webhook-configuration
webhooks:
  - name: pools.sample.metallb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ .Values.crds.validationFailurePolicy }}
    clientConfig:
      service: {name: metallb-webhook-service, namespace: {{ .Release.Namespace | quote }}}
    rules:
      - {apiGroups: [metallb.io], apiVersions: [v1beta1], operations: [CREATE, UPDATE], resources: [ipaddresspools]}
