{{- $name := include "brethren.name" . }}
{{- $values := .Values.worker }}
{{- $embedded := empty .Values.nats.url }}
{{- $privateCA := ternary .Values.tls.existingSecret "" (empty .Values.tls.publicName) }}
{{- $role := dict "root" . "role" "worker" "values" $values "port" 7941 "scheme" "HTTP" "ca" (ternary $privateCA .Values.nats.caSecret $embedded) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-worker
  labels: {{- include "brethren.labels" . | nindent 4 }}
spec:
  {{- if not (or .Values.autoscaling.enabled (kindIs "invalid" $values.replicas)) }}
  replicas: {{ int $values.replicas }}
  {{- end }}
  strategy:
    # Workers fill their nodes, so there may be no room for one more.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 25%}
  selector: {{- include "brethren.podSelector" $role | nindent 4 }}
  template:
    metadata: {{- include "brethren.podMetadata" $role | nindent 6 }}
    spec:
      {{- include "brethren.podSettings" $role | nindent 6 }}
      terminationGracePeriodSeconds: 10
      containers:
        - name: worker
          {{- include "brethren.containerSettings" $role | nindent 10 }}
          args:
            - worker
            - --join={{ $name }}-gossip
            - --gossip=:7946
            - --http=:7941
            {{- if and $embedded .Values.tls.existingSecret }}
            # By the name that the certificate holds, and not by the pod's address.
            - --nats=tls://{{ $name }}-gossip:4222
            {{- with .Values.tls.publicName }}
            - --nats-server-name={{ . }}
            {{- end }}
            {{- end }}
            {{- if dig "limits" "memory" "" ($values.resources | default dict) }}
            - --dedicated
            {{- end }}
            {{- range $flag, $value := pick $values "threads" "hash" "shard" }}
            {{- with $value }}
            - --{{ $flag }}={{ . }}
            {{- end }}
            {{- end }}
            {{- if $values.tablebases }}
            - --syzygy=/syzygy
            {{- end }}
            {{- range $values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: BRETHREN_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            {{- include "brethren.env" $role | nindent 12 }}
          ports:
            - {name: http, containerPort: 7941}
            - {name: gossip-tcp, containerPort: 7946}
            - {name: gossip-udp, containerPort: 7946, protocol: UDP}
          volumeMounts:
            {{- if $values.tablebases }}
            - {name: tablebases, mountPath: /syzygy, readOnly: true}
            {{- end }}
            {{- include "brethren.volumeMounts" $role | nindent 12 }}
      volumes:
        {{- with $values.tablebases }}
        - {{ merge (dict "name" "tablebases") . | toJson }}
        {{- end }}
        {{- include "brethren.volumes" $role | nindent 8 }}
