# Lag comes from Trimtab's own metrics: deciding services replay their topics and commit no offsets for Kafka to show.
# Replicas beyond trimtab.kafka.partitions would stand idle.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: health-service, namespace: trimtab}
spec:
  scaleTargetRef: {name: health-service}
  minReplicaCount: 2
  maxReplicaCount: 12
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring.svc:9090
        query: sum(min_over_time(trimtab_lag_records{service="health"}[2m]))
        threshold: "1000"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: updater-service, namespace: trimtab}
spec:
  scaleTargetRef: {name: updater-service}
  minReplicaCount: 2
  maxReplicaCount: 12
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring.svc:9090
        query: sum(min_over_time(trimtab_lag_records{service="updater"}[2m]))
        threshold: "1000"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: labeller-service, namespace: trimtab}
spec:
  scaleTargetRef: {name: labeller-service}
  minReplicaCount: 2
  maxReplicaCount: 12
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring.svc:9090
        query: sum(min_over_time(trimtab_lag_records{service="labeller"}[2m]))
        threshold: "1000"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: actuator-service, namespace: trimtab}
spec:
  scaleTargetRef: {name: actuator-service}
  minReplicaCount: 2
  maxReplicaCount: 12
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring.svc:9090
        query: sum(min_over_time(trimtab_lane_lag_records{lane!="disruptions"}[2m]))
        threshold: "1000"
