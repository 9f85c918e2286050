{{- define "labels" -}}
{app.kubernetes.io/name: metallb, app.kubernetes.io/instance: {{ index . 0 | quote }}, app.kubernetes.io/component: {{ index . 1 }}}
{{- end }}
