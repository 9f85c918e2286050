apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: {{ .Values.ingressClass.name }}
  annotations: {ingressclass.kubernetes.io/is-default-class: {{ quote .Values.ingressClass.isDefaultClass }}}
spec:
  controller: traefik.io/ingress-controller
{{- range $name, $spec := .Values.tlsStore }}
---
apiVersion: traefik.io/v1alpha1
kind: TLSStore
metadata:
  name: {{ $name }}
spec: {{ toJson $spec }}
{{- end }}
{{- if .Values.ingressRoute.dashboard.enabled }}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata:
  name: {{ .Release.Name }}-dashboard
spec:
  entryPoints: [traefik]
  routes:
    - kind: Rule
      match: PathRegexp(`^/(api|dashboard)`)
      services: [{kind: TraefikService, name: api@internal}]
{{- end }}
