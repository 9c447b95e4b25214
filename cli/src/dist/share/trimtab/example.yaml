# A small cluster to try `trimtab plan -f` on: two replicas of a shop that ask for less than their VPA recommends.
apiVersion: v1
kind: Node
metadata: {name: worker-1, creationTimestamp: "2026-01-01T08:00:00Z"}
status:
  allocatable: {cpu: 8, memory: 32Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: cart, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: cart}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: cart, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: StatefulSet, name: cart}
  updatePolicy: {updateMode: InPlaceOrRecreate}
status:
  recommendation:
    containerRecommendations:
      - containerName: app
        lowerBound: {cpu: 300m, memory: 300Mi}
        target: {cpu: 450m, memory: 384Mi}
        upperBound: {cpu: 900m, memory: 1Gi}
---
apiVersion: v1
kind: PodList
items:
  - &replica
    metadata: &metadata
      name: cart-0
      namespace: shop
      labels: {app: cart}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: cart, controller: true}]
    spec:
      nodeName: worker-1
      containers:
        - name: app
          resources: {requests: {cpu: 100m, memory: 128Mi}}
    status:
      phase: Running
      startTime: "2026-01-02T08:00:00Z"
      conditions: [{type: Ready, status: "True"}]
  - <<: *replica
    metadata: {<<: *metadata, name: cart-1}
