{{- $name := include "brethren.name" . }}
{{- $values := .Values.coordinator }}
{{- $tls := .Values.tls.existingSecret }}
{{- $role := dict "root" . "role" "coordinator" "values" $values "port" 7940 "scheme" (ternary "HTTP" "HTTPS" (empty $tls)) "ca" (and .Values.nats.url .Values.nats.caSecret) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-coordinator
  labels: {{- include "brethren.labels" . | nindent 4 }}
spec:
  replicas: 1
  # Two at once would both give out work.
  strategy: {type: Recreate}
  selector: {{- include "brethren.podSelector" $role | nindent 4 }}
  template:
    metadata: {{- include "brethren.podMetadata" $role | nindent 6 }}
    spec:
      {{- include "brethren.podSettings" $role | nindent 6 }}
      containers:
        - name: coordinator
          {{- include "brethren.containerSettings" $role | nindent 10 }}
          args:
            - coordinator
            - --lan
            - --state=/var/lib/brethren
            {{- with .Values.nats.url }}
            - {{ printf "--nats=%s" . | quote }}
            {{- end }}
            {{- if $tls }}
            - --tls-cert=/etc/brethren/tls/tls.crt
            - --tls-key=/etc/brethren/tls/tls.key
            {{- end }}
            {{- if .Values.ingress.enabled }}
            - --public-url={{ ternary "http" "https" (empty .Values.ingress.tlsSecret) }}://{{ .Values.ingress.host }}
            {{- end }}
            {{- range $values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: BRETHREN_API_TOKEN
              valueFrom:
                secretKeyRef: {name: {{ include "brethren.secretName" . | quote }}, key: api-token, optional: true}
            {{- include "brethren.env" $role | nindent 12 }}
          ports:
            - {name: http, containerPort: 7940}
            - {name: gossip-tcp, containerPort: 7946}
            - {name: gossip-udp, containerPort: 7946, protocol: UDP}
            {{- if not .Values.nats.url }}
            - {name: nats, containerPort: 4222}
            {{- end }}
          volumeMounts:
            - {name: state, mountPath: /var/lib/brethren}
            {{- if $tls }}
            - {name: tls, mountPath: /etc/brethren/tls, readOnly: true}
            {{- end }}
            {{- include "brethren.volumeMounts" $role | nindent 12 }}
      volumes:
        - name: state
          {{- if $values.state.persistent }}
          persistentVolumeClaim: {claimName: {{ $values.state.existingClaim | default (printf "%s-state" $name) | quote }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- with $tls }}
        - name: tls
          secret: {secretName: {{ quote . }}}
        {{- end }}
        {{- include "brethren.volumes" $role | nindent 8 }}
{{- if and $values.state.persistent (not $values.state.existingClaim) }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}-state
  labels: {{- include "brethren.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep # it holds users' analysis
spec:
  accessModes: [ReadWriteOnce]
  {{- with $values.state.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ $values.state.size | quote }}}
{{- end }}
