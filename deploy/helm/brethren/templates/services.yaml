{{- $name := include "brethren.name" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "brethren.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "brethren.selector" . | nindent 4 }}
    app.kubernetes.io/component: coordinator
  ports:
    - {name: http, port: {{ int .Values.service.port }}, targetPort: http}
---
# Its name resolves to the coordinator's pod, ready or not. Workers learn of one
# another by gossip.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-gossip
  labels: {{- include "brethren.labels" . | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "brethren.selector" . | nindent 4 }}
    app.kubernetes.io/component: coordinator
  ports:
    - {name: gossip-tcp, port: 7946}
    - {name: gossip-udp, port: 7946, protocol: UDP}
    {{- if not .Values.nats.url }}
    - {name: nats, port: 4222}
    {{- end }}
