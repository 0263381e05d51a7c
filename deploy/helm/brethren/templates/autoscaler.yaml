{{- with .Values.autoscaling }}
{{- if .enabled }}
{{- $name := include "brethren.name" $ }}
{{- $prometheus := required "autoscaling.prometheusURL is needed with autoscaling.enabled" .prometheusURL }}
{{- $selector := .selector | default (printf `namespace="%s",job="%s"` $.Release.Namespace $name) }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ $name }}-worker
  labels: {{- include "brethren.labels" $ | nindent 4 }}
spec:
  scaleTargetRef: {name: {{ $name }}-worker}
  minReplicaCount: {{ int .minReplicas }}
  maxReplicaCount: {{ int .maxReplicas }}
  pollingInterval: 10
  cooldownPeriod: {{ int .idleSeconds }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: {stabilizationWindowSeconds: {{ min 3600 (int .idleSeconds) }}}
  # Each query gives a number of workers, and the larger one wins. The count of
  # first lines catches a game whose moves are shorter than a scrape interval.
  triggers:
    - type: prometheus
      name: searches
      metadata:
        serverAddress: {{ quote $prometheus }}
        threshold: "1"
        ignoreNullValues: "false" # while the coordinator is down, keep the workers and their tables
        query: >-
          {{ int .workersPerSearch }} * max(
            max_over_time(brethren_single_searches{ {{- $selector -}} }[1m])
            or sgn(sum(increase(brethren_first_line_seconds_count{ {{- $selector -}} }[1m]))))
    - type: prometheus
      name: positions
      metadata:
        serverAddress: {{ quote $prometheus }}
        threshold: "1"
        ignoreNullValues: "false"
        query: ceil(max(brethren_queued_positions{ {{- $selector -}} }) / {{ int .positionsPerWorker }})
{{- end }}
{{- end }}
