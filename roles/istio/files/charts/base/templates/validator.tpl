apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: istiod-default-validator
  labels: {istio.io/rev: {{ .Values.defaultRevision | quote }}}
webhooks:
  - name: validation.istio.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ .Values.base.validationFailurePolicy }}
    clientConfig:
      service:
        name: {{ printf "istiod-%s" .Values.defaultRevision | trimSuffix "-default" }}
        namespace: {{ .Values.global.istioNamespace | quote }}
    rules:
      - apiGroups: [networking.istio.io, security.istio.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: ["*"]
