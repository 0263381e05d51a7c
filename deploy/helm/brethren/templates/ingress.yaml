{{- if .Values.ingress.enabled }}
{{- $host := required "ingress.host is needed with ingress.enabled" .Values.ingress.host }}
{{- $nginx := dict "nginx.ingress.kubernetes.io/proxy-body-size" "65m" "nginx.ingress.kubernetes.io/proxy-read-timeout" "3600" }}
{{- if .Values.tls.existingSecret }}
{{- $_ := set $nginx "nginx.ingress.kubernetes.io/backend-protocol" "HTTPS" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "brethren.name" . }}
  labels: {{- include "brethren.labels" . | nindent 4 }}
  annotations: {{ merge (dict) (.Values.ingress.annotations | default dict) $nginx | toJson }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - {hosts: [{{ quote $host }}], secretName: {{ quote . }}}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "brethren.name" . }}, port: {name: http}}
{{- end }}
