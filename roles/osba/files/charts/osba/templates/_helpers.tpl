{{- define "osba.labels" -}}
{{- dict "app.kubernetes.io/name" "osba" "app.kubernetes.io/instance" (index . 0).Release.Name "app.kubernetes.io/component" (index . 1) | toJson }}
{{- end }}

{{- /* What the two pods share. It passes the restricted Pod Security level. */}}
{{- define "osba.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
nodeSelector: {{ toJson .Values.nodeSelector }}
{{- with .Values.tolerations }}
tolerations: {{ toJson . }}
{{- end }}
{{- with .Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "osba.confined" -}}
{allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
{{- end }}
