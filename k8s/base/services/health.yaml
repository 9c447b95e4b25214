apiVersion: apps/v1
kind: Deployment
metadata: {name: health-service}
spec:
  replicas: 2
  selector:
    matchLabels: &labels {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: health}
  template:
    metadata: {labels: *labels}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: trimtab
          image: trimtab/health-service:0.1.0
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 640Mi}
      volumes:
        - {name: kafka-user, secret: {secretName: trimtab-health, optional: true}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: health-service}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: health}
