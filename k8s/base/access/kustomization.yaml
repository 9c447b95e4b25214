apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - watcher.yaml
  - actuator.yaml
  - scale.yaml
