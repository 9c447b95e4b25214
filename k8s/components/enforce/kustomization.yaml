# Ends the dry run: from here on Trimtab evicts, resizes, taints and labels.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: ConfigMap, name: trimtab-env}
    patch: |
      - {op: add, path: /data/TRIMTAB_SAFETY_DRY_RUN, value: "false"}
