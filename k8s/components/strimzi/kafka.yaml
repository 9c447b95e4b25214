apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata: {name: brokers, namespace: trimtab, labels: {strimzi.io/cluster: trimtab}}
spec:
  replicas: 3
  roles: [controller, broker]
  storage: {type: persistent-claim, size: 20Gi}
  resources:
    requests: {cpu: 250m, memory: 2Gi}
    limits: {memory: 2Gi}
---
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata: {name: trimtab, namespace: trimtab}
spec:
  kafka:
    listeners:
      - {name: tls, port: 9093, type: internal, tls: true, authentication: {type: scram-sha-512}}
    authorization: {type: simple}
    config:
      auto.create.topics.enable: false
      default.replication.factor: 3
      min.insync.replicas: 2
      offsets.topic.replication.factor: 3
      transaction.state.log.replication.factor: 3
      transaction.state.log.min.isr: 2
  entityOperator:
    userOperator: {}
---
# Brings the agent's credentials and the brokers' certificate into the agent's namespace.
apiVersion: access.strimzi.io/v1alpha1
kind: KafkaAccess
metadata: {name: trimtab-agent, namespace: trimtab-agent}
spec:
  kafka: {name: trimtab, namespace: trimtab, listener: tls}
  user: {kind: KafkaUser, apiGroup: kafka.strimzi.io, name: trimtab-agent, namespace: trimtab}
