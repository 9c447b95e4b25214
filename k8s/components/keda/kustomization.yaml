# Needs KEDA and components/monitoring. Set serverAddress in scalers.yaml to your Prometheus.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - scalers.yaml
patches:
  - target: {kind: Deployment, name: "(health|updater|labeller|actuator)-service"}
    patch: |
      - {op: remove, path: /spec/replicas}
