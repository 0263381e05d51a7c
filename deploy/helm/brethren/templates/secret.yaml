{{- if not .Values.existingSecret }}
{{- $name := include "brethren.name" . }}
{{- $kept := dig "data" "secret" "" (lookup "v1" "Secret" .Release.Namespace $name) | b64dec }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "brethren.labels" . | nindent 4 }}
data:
  secret: {{ .Values.secret | default $kept | default (randAlphaNum 32) | toString | b64enc | quote }}
  {{- with .Values.apiToken }}
  api-token: {{ toString . | b64enc | quote }}
  {{- end }}
{{- end }}
