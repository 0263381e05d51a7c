{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "brethren.name" . }}
  labels: {{- include "brethren.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "brethren.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "brethren.selector" . | nindent 14 }}
      ports:
        - {port: 7946, protocol: TCP}
        - {port: 7946, protocol: UDP}
        {{- if not .Values.nats.url }}
        - {port: 4222, protocol: TCP}
        {{- end }}
    {{- /* A rule with an empty list of peers would let everyone in. */}}
    {{- with .Values.networkPolicy.clients }}
    - from: {{ toJson . }}
      ports: [{port: 7940, protocol: TCP}]
    {{- end }}
    {{- with .Values.networkPolicy.monitoring }}
    - from: {{ toJson . }}
      ports: [{port: 7940, protocol: TCP}, {port: 7941, protocol: TCP}]
    {{- end }}
{{- end }}
