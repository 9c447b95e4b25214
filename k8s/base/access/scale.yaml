# For VPAs on a custom kind: give this label to a ClusterRole that may get its /scale.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: trimtab-scale}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {trimtab.io/aggregate-to-scale: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: trimtab-scale}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: trimtab-scale}
subjects:
  - {kind: ServiceAccount, name: trimtab-watcher, namespace: trimtab}
  - {kind: ServiceAccount, name: trimtab-actuator, namespace: trimtab}
