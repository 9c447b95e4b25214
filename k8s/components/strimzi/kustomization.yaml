# Needs Strimzi's cluster operator, watching this namespace with its restricted pod security provider, and for the
# agent's Secret its access operator.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - kafka.yaml
  - users.yaml
patches:
  - target: {kind: ConfigMap, name: trimtab-env}
    patch: |
      - {op: add, path: /data/TRIMTAB_KAFKA_BOOTSTRAP_SERVERS, value: "trimtab-kafka-bootstrap.trimtab.svc:9093"}
