{{/* The coordinator's Service, and the prefix of every other name. */}}
{{- define "brethren.name" -}}
{{- ternary .Release.Name (printf "%s-brethren" .Release.Name) (contains "brethren" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end }}

{{- define "brethren.secretName" -}}
{{- .Values.existingSecret | default (include "brethren.name" .) -}}
{{- end }}

{{- define "brethren.selector" -}}
app.kubernetes.io/name: brethren
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "brethren.labels" -}}
{{ include "brethren.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* Empty means the namespace's default account. */}}
{{- define "brethren.serviceAccountName" -}}
{{- .Values.serviceAccount.name | default (ternary (include "brethren.name" .) "" .Values.serviceAccount.create) -}}
{{- end }}

{{/* The name in the coordinator's certificate, by which workers and Prometheus verify it. */}}
{{- define "brethren.tlsName" -}}
{{- .Values.tls.publicName | default (printf "%s-gossip" (include "brethren.name" .)) -}}
{{- end }}

{{/* The rest take a dict: root, the role's name, its values, its HTTP port and scheme. */}}

{{- define "brethren.podSelector" -}}
matchLabels:
  {{- include "brethren.selector" .root | nindent 2 }}
  app.kubernetes.io/component: {{ .role }}
{{- end }}

{{- define "brethren.podMetadata" -}}
labels:
  {{- $own := merge (dict "app.kubernetes.io/component" .role) (include "brethren.labels" .root | fromYaml) }}
  {{- merge $own (.values.podLabels | default dict) | toYaml | nindent 2 }}
annotations:
  {{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/port" (toString .port) "prometheus.io/scheme" (lower .scheme) }}
  {{- /* A secret that is changed in the values restarts the pods. The checksum is truncated so that it cannot reveal the secret. */}}
  {{- $secrets := dict "checksum/secret" (printf "%v %v" .root.Values.secret .root.Values.apiToken | sha256sum | trunc 6) }}
  {{- merge (dict) (.values.podAnnotations | default dict) $scrape $secrets | toYaml | nindent 2 }}
{{- end }}

{{- define "brethren.podSettings" -}}
automountServiceAccountToken: false
{{- with include "brethren.serviceAccountName" .root }}
serviceAccountName: {{ quote . }}
{{- end }}
{{- /* A Service named brethren would add BRETHREN_* variables, which are settings. */}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- range $key, $value := pick .values "nodeSelector" "tolerations" "affinity" "priorityClassName" "initContainers" }}
{{- with $value }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- with .values.topologySpreadConstraints }}
topologySpreadConstraints:
  {{- range . }}
  - {{ merge (deepCopy .) (hasKey . "labelSelector" | ternary dict (dict "labelSelector" (include "brethren.podSelector" $ | fromYaml))) | toJson }}
  {{- end }}
{{- end }}
{{- with .root.Values.image.pullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- end }}

{{- define "brethren.containerSettings" -}}
image: "{{ .root.Values.image.repository }}:{{ .root.Values.image.tag | default .root.Chart.AppVersion }}"
imagePullPolicy: {{ .root.Values.image.pullPolicy }}
resources: {{ toJson .values.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
livenessProbe:
  httpGet: {path: /healthz, port: http, scheme: {{ .scheme }}}
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /readyz, port: http, scheme: {{ .scheme }}}
  periodSeconds: 2
  timeoutSeconds: 2
{{- end }}

{{- define "brethren.env" -}}
- name: BRETHREN_SECRET
  valueFrom:
    secretKeyRef: {name: {{ include "brethren.secretName" .root | quote }}, key: secret}
- name: BRETHREN_ADVERTISE
  valueFrom:
    fieldRef: {fieldPath: status.podIP}
- {name: BRETHREN_LOG_FORMAT, value: {{ .root.Values.logFormat | quote }}}
- {name: BRETHREN_LOG_LEVEL, value: {{ .root.Values.logLevel | quote }}}
{{- if .root.Values.nats.credentialsSecret }}
- {name: BRETHREN_NATS_CREDS, value: /etc/brethren/nats/creds}
{{- end }}
{{- if .ca }}
- {name: BRETHREN_TLS_CA, value: /etc/brethren/ca/ca.crt}
{{- end }}
{{- range .values.extraEnv }}
- {{ toJson . }}
{{- end }}
{{- end }}

{{- define "brethren.volumeMounts" -}}
{{- if .root.Values.nats.credentialsSecret }}
- {name: nats, mountPath: /etc/brethren/nats, readOnly: true}
{{- end }}
{{- if .ca }}
- {name: ca, mountPath: /etc/brethren/ca, readOnly: true}
{{- end }}
{{- range .values.extraVolumeMounts }}
- {{ toJson . }}
{{- end }}
{{- end }}

{{- define "brethren.volumes" -}}
{{- with .root.Values.nats.credentialsSecret }}
- name: nats
  secret: {secretName: {{ quote . }}}
{{- end }}
{{- with .ca }}
- name: ca
  secret:
    secretName: {{ quote . }}
    items: [{key: ca.crt, path: ca.crt}]
{{- end }}
{{- range .values.extraVolumes }}
- {{ toJson . }}
{{- end }}
{{- end }}
