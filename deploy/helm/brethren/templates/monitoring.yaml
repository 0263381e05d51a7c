{{- $name := include "brethren.name" . }}
{{- $monitoring := .Values.monitoring }}
{{- $labels := merge (include "brethren.labels" . | fromYaml) ($monitoring.labels | default dict) }}
{{- if $monitoring.podMonitor }}
{{- range $role := list "coordinator" "worker" }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $name }}-{{ $role }}
  labels: {{ toJson $labels }}
spec:
  selector: {{- include "brethren.podSelector" (dict "root" $ "role" $role) | nindent 4 }}
  podMetricsEndpoints:
    - port: http
      interval: {{ $monitoring.interval }}
      # The alerts, the dashboard and the autoscaler tell clusters apart by namespace and job.
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ quote $name }}}
      {{- if and (eq $role "coordinator") $.Values.tls.existingSecret }}
      scheme: https
      tlsConfig:
        serverName: {{ include "brethren.tlsName" $ | quote }}
        {{- if not $.Values.tls.publicName }}
        ca:
          secret: {name: {{ quote $.Values.tls.existingSecret }}, key: ca.crt}
        {{- end }}
      {{- end }}
{{- end }}
{{- end }}
{{- if $monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{ toJson $labels }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  labels: {{ merge (dict "grafana_dashboard" "1") $labels | toJson }}
data:
  brethren.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
