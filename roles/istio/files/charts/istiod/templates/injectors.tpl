{{- $suffix := printf "-%s" .Values.revision | trimSuffix "-" }}
{{- $revision := .Values.revision | default "default" }}
{{- $targets := dict (printf "istio-sidecar-injector%s" $suffix) $revision }}
{{- range .Values.revisionTags }}
{{- $_ := set $targets (printf "istio-revision-tag-%s" .) . }}
{{- end }}
{{- range $name, $target := .Values.global.operatorManageWebhooks | ternary dict $targets }}
---
# istiod fills in the caBundle.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ $name }}
  labels: {istio.io/rev: {{ quote $revision }}}
webhooks:
  - name: namespace.sidecar-injector.istio.io
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: istiod{{ $suffix }}, namespace: {{ quote $.Release.Namespace }}, path: /inject}
    namespaceSelector:
      matchLabels: {{ eq $target "default" | ternary (dict "istio-injection" "enabled") (dict "istio.io/rev" $target) | toJson }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
{{- end }}
