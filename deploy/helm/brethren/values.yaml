image:
  # Run `make image`, and push the image where your nodes can pull it.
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
  # A renewed certificate is picked up without a restart.
  existingSecret: ""
  # For a certificate from a public authority (ACME), which has no ca.crt and cannot
  # hold a Service's name: a name that it does hold. Workers then verify that one.
  publicName: ""

serviceAccount:
  create: false
  name: "" # an existing account, or the name of the one to create
  annotations: {}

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

# Add the ingress controller to networkPolicy.clients too.
ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: "" # without it, the secret crosses the network in the clear
  annotations: {} # ingress-nginx's limits on body size and time are already raised

# Add Prometheus to networkPolicy.monitoring too.
monitoring:
  podMonitor: false # needs the Prometheus Operator, as alerts does
  interval: 15s
  alerts: false # files/alerts.yaml, as a PrometheusRule
  dashboard: false # files/dashboard.json, as a ConfigMap for Grafana's sidecar
  labels: {} # those that your Prometheus selects by, such as {release: prometheus}

# Scales the workers with KEDA, in place of worker.replicas.
autoscaling:
  enabled: false
  prometheusURL: "" # such as http://prometheus-operated.monitoring:9090
  minReplicas: 0
  maxReplicas: 16
  workersPerSearch: 4 # for each game or analysis of one position, running or waiting
  positionsPerWorker: 200 # of the files and trees that are still to be searched
  idleSeconds: 300 # how long workers outlast the demand for them
  selector: "" # the labels of this release's series, if the PodMonitor does not scrape them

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
  podLabels: {}
  initContainers: []
  # Without a labelSelector, a constraint spreads this role's pods.
  topologySpreadConstraints: []
  podAnnotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  # {maxUnavailable: 0} makes a node drain wait until someone deletes the pod.
  podDisruptionBudget: {}
  # Kept and detached searches. Without it they last as long as the pod.
  state:
    persistent: true
    size: 1Gi
    storageClass: ""
    existingClaim: ""

# Workers may go at any moment, so they suit spot nodes.
worker:
  # null leaves the number to an autoscaler of your own.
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
  podLabels: {}
  initContainers: []
  # Without a labelSelector, a constraint spreads this role's pods.
  topologySpreadConstraints: []
  podAnnotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  # Such as {maxUnavailable: 25%}.
  podDisruptionBudget: {}
  # Any volume source that holds Syzygy files, mounted read-only, such as
  # {persistentVolumeClaim: {claimName: syzygy}} or {hostPath: {path: /mnt/syzygy}}.
  tablebases: {}
