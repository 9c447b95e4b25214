apiVersion: apps/v1
kind: Deployment
metadata: {name: console-service}
spec:
  replicas: 1
  selector:
    matchLabels: &labels {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: console}
  template:
    metadata: {labels: *labels}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: trimtab
          image: trimtab/console-service:0.1.0
          resources:
            requests: {cpu: 100m, memory: 640Mi}
            limits: {memory: 896Mi}
      volumes:
        - {name: kafka-user, secret: {secretName: trimtab-console, optional: true}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: console-service}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: console}
---
apiVersion: v1
kind: Service
metadata: {name: console}
spec:
  # The console is needed most when something is not ready.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: console}
  ports:
    - {name: http, port: 8080, targetPort: http}
