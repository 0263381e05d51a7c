# Every option that the defaults leave out, except those that need an operator's resource types.
image: {repository: example.org/brethren, tag: "1", pullSecrets: [{name: pull}]}
existingSecret: mine
tls: {existingSecret: certificate, publicName: chess.example.org}
serviceAccount: {create: true, annotations: {a: b}}
ingress: {enabled: true, className: nginx, host: chess.example.org, tlsSecret: certificate, annotations: {a: b}}
monitoring: {dashboard: true, labels: {release: prometheus}}
nats: {url: "tls://nats:4222", credentialsSecret: creds, caSecret: authority}
service: {type: LoadBalancer, port: 443, annotations: {a: b}}
networkPolicy:
  clients: [{ipBlock: {cidr: 10.0.0.0/8}}]
  monitoring: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
coordinator:
  nodeSelector: {pool: steady}
  tolerations: [{key: dedicated, operator: Exists}]
  priorityClassName: high
  extraArgs: [--evaluator=x]
  podLabels: {team: chess}
  podDisruptionBudget: {maxUnavailable: 0}
  state: {existingClaim: kept}
worker:
  replicas: null
  podLabels: {team: chess, app.kubernetes.io/component: ignored}
  podDisruptionBudget: {maxUnavailable: 25%}
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}]
  initContainers:
    - name: fetch
      image: example.org/fetch
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  threads: 4
  hash: 1GB
  shard: 512
  nodeSelector: {pool: spot}
  tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app.kubernetes.io/component: worker}}}
  extraEnv: [{name: BRETHREN_EVAL_FILE, value: /nets/next.nnue}]
  extraVolumes: [{name: nets, configMap: {name: nets}}]
  extraVolumeMounts: [{name: nets, mountPath: /nets}]
  tablebases: {persistentVolumeClaim: {claimName: syzygy, readOnly: true}}
