# Every option that the defaults leave out.
image: {repository: example.org/brethren, tag: "1", pullSecrets: [{name: pull}]}
existingSecret: mine
tls: {existingSecret: certificate}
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
  state: {existingClaim: kept}
worker:
  replicas: null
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
