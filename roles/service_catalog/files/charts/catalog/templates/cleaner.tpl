# The real chart's delete hook wipes the catalog's CRDs, so it must never be applied with the rest.
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-catalog-clean-job
  annotations: {helm.sh/hook: pre-delete, helm.sh/hook-delete-policy: hook-succeeded}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: cleaner
          image: {{ .Values.image }}
