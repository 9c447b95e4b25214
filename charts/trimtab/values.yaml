# While this is true, Trimtab decides and explains, and changes nothing.
dryRun: true

image:
  # Where ./push-images put the images, such as registry.example.com/trimtab.
  registry: trimtab
  # The chart's appVersion unless given.
  tag: ""
  pullPolicy: ""
  pullSecrets: []

# Any key of docs/settings.md, without its "trimtab." prefix.
settings:
  safety:
    max-disruptions-per-minute: 120

# Give bootstrapServers, or enable strimzi. With neither, every service runs in one pod with a broker of its own.
kafka:
  bootstrapServers: ""
  # Secrets named trimtab-<service> give each service its login. This one holds the brokers' certificate authority.
  caSecret: trimtab-cluster-ca-cert
  strimzi:
    enabled: false
    replicas: 3
    size: 20Gi
    storageClass: ""
  embedded:
    size: 10Gi
    storageClass: ""
    resources: {requests: {cpu: 200m, memory: 768Mi}, limits: {memory: 768Mi}}

# In one pod, only `enabled` counts.
services:
  watcher:
    enabled: true
    replicas: 2
    resources: {requests: {cpu: 100m, memory: 464Mi}, limits: {memory: 512Mi}}
  health:
    enabled: true
    replicas: 2
    resources: {requests: {cpu: 100m, memory: 512Mi}, limits: {memory: 640Mi}}
  updater:
    enabled: true
    replicas: 2
    resources: {requests: {cpu: 100m, memory: 576Mi}, limits: {memory: 768Mi}}
  labeller:
    enabled: true
    replicas: 2
    resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 320Mi}}
  topology:
    enabled: true
    replicas: 2
    resources: {requests: {cpu: 100m, memory: 512Mi}, limits: {memory: 640Mi}}
  actuator:
    enabled: true
    replicas: 2
    resources: {requests: {cpu: 100m, memory: 320Mi}, limits: {memory: 448Mi}}
  console:
    enabled: true
    replicas: 1
    resources: {requests: {cpu: 100m, memory: 640Mi}, limits: {memory: 896Mi}}
  recommender:
    enabled: false
    replicas: 2
    resources: {requests: {cpu: 100m, memory: 896Mi}, limits: {memory: 1280Mi}}
  admission:
    enabled: false
    replicas: 2
    resources: {requests: {cpu: 100m, memory: 576Mi}, limits: {memory: 768Mi}}

# The admission service's registration with the API server.
webhook:
  certificate:
    # generate: a Job makes a self-signed certificate. cert-manager: a Certificate. secret: your own, with caBundle.
    source: generate
    secretName: trimtab-admission-tls
    # For cert-manager. A self-signed Issuer is made unless one is named.
    issuerRef: {}
    # For secret: the PEM of the authority that signed it.
    caBundle: ""
  # Besides Trimtab's own namespaces and kube-system.
  excludedNamespaces: []

# Not installed with the embedded broker, which other pods cannot reach.
agent:
  enabled: true
  # <release namespace>-agent unless given. It is privileged, so that the agent may mount host paths.
  namespace: ""
  createNamespace: true
  resources: {requests: {cpu: 5m, memory: 128Mi}, limits: {memory: 192Mi}}
  # Confines platform pods to the reserved CPUs. Read docs/platform-pods.md first.
  pinning: false
  # Reports the node's NUMA cells, so that placement needs no exporter. See docs/topology.md.
  cells: false
  # Needed beside pinning or cells on EKS, which keeps the kubelet's configuration elsewhere.
  eks: false
  # Supplies the libvirt files behind KubeVirt's node labels. See docs/kubevirt.md.
  kubevirt: false
  # Keep to the image that runs your virtual machines.
  virtLauncherImage: quay.io/kubevirt/virt-launcher:v1.6.0

# A second kube-scheduler that calls the extender, for pods with `schedulerName: trimtab`.
scheduler:
  enabled: false
  # Keep to your cluster's minor version.
  image: registry.k8s.io/kube-scheduler:v1.34.3

# A ServiceMonitor, alerts and a Grafana dashboard. Needs the Prometheus operator.
monitoring:
  enabled: false
  # kube-prometheus-stack reads only what has the label `release: <its release name>`.
  labels: {}

networkPolicy:
  enabled: true
  # The namespaces that may reach metrics and the console, which has no login.
  monitoringNamespaces: {matchLabels: {trimtab.io/monitoring: "true"}}
  # More peers for those ports. `trimtab explain` and `history` come through the API server, so give its addresses here,
  # as in [{ipBlock: {cidr: 192.0.2.0/28}}].
  extraIngress: []
  # Further egress rules, for Kafka on a port outside 9092 to 9099, or for Prometheus on one other than 9090.
  extraEgress: []

# The TrimPolicy CRDs. They stay when the release is uninstalled, and so do the policies.
crds:
  install: true

# Lets the actuator patch Deployments, for policies with `loneReplicas: Rollout`.
allowRollouts: false

# Leaves the user and group to OpenShift's security context constraints.
openshift: false

priorityClassName: ""
nodeSelector: {}
tolerations: []
