{{- range $role := list "coordinator" "worker" }}
{{- with (get $.Values $role).podDisruptionBudget }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "brethren.name" $ }}-{{ $role }}
  labels: {{- include "brethren.labels" $ | nindent 4 }}
spec:
  {{- toYaml . | nindent 2 }}
  selector: {{- include "brethren.podSelector" (dict "root" $ "role" $role) | nindent 4 }}
{{- end }}
{{- end }}
