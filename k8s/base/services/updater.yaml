apiVersion: apps/v1
kind: Deployment
metadata: {name: updater-service}
spec:
  replicas: 2
  selector:
    matchLabels: &labels {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: updater}
  template:
    metadata: {labels: *labels}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: trimtab
          image: trimtab/updater-service:0.1.0
          resources:
            requests: {cpu: 100m, memory: 576Mi}
            limits: {memory: 768Mi}
      volumes:
        - {name: kafka-user, secret: {secretName: trimtab-updater, optional: true}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: updater-service}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: updater}
