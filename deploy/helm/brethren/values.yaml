image:
  # Build deploy/Dockerfile, and push it where your nodes can pull it.
  repository: brethren
  tag: "" # the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: []

# The cluster's secret. With neither this nor existingSecret, one is made at
# install and kept across upgrades. Tools that only render the chart (helm
# template, Argo CD) would make a new one each time: give them existingSecret.
secret: ""
# A token for clients, so that they cannot join as workers.
apiToken: ""
# A Secret of your own, with the key "secret" and, if you like, "api-token".
existingSecret: ""

logFormat: json
logLevel: info

tls:
  # A Secret with tls.crt, tls.key and ca.crt, as cert-manager makes. It turns on
  # TLS for HTTP and the embedded broker. The certificate must hold the name of the
  # headless Service (RELEASE-brethren-gossip), and those that clients use.
  existingSecret: ""

nats:
  # An external server's URL. Empty runs the broker inside the coordinator.
  url: ""
  # A Secret whose key "creds" holds a .creds file or an NKey seed.
  credentialsSecret: ""
  # A Secret whose key "ca.crt" holds the authority of the server's certificate.
  caSecret: ""

service:
  type: ClusterIP
  port: 7940
  annotations: {}

networkPolicy:
  enabled: true
  # Who may reach the coordinator's HTTP port, as NetworkPolicy peers. The default
  # is this namespace. Add your ingress controller, or an ipBlock for a LoadBalancer.
  clients:
    - podSelector: {}
  # Who else may read /metrics, of the coordinator and of the workers.
  monitoring: []

# There is one coordinator, and searches pause while it moves: keep it off spot nodes.
coordinator:
  resources:
    requests: {cpu: 500m, memory: 256Mi}
    limits: {memory: 1Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  podAnnotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  # Kept and detached searches. Without it they last as long as the pod.
  state:
    persistent: true
    size: 1Gi
    storageClass: ""
    existingClaim: ""

# Workers may go at any moment, so they suit spot nodes.
worker:
  # null leaves the number to an autoscaler.
  replicas: 2
  # Threads and table sizes follow from the limits, unless set below.
  resources:
    requests: {cpu: "2", memory: 2Gi}
    limits: {cpu: "2", memory: 2Gi}
  threads: ""
  hash: ""
  shard: ""
  nodeSelector: {}
  tolerations: []
  # - {key: cloud.google.com/gke-spot, operator: Exists, effect: NoSchedule}
  affinity: {}
  priorityClassName: ""
  podAnnotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  # Any volume source that holds Syzygy files, mounted read-only, such as
  # {persistentVolumeClaim: {claimName: syzygy}} or {hostPath: {path: /mnt/syzygy}}.
  tablebases: {}
