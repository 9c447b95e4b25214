apiVersion: apps/v1
kind: Deployment
metadata: {name: actuator-service}
spec:
  replicas: 2
  selector:
    matchLabels: &labels {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: actuator}
  template:
    metadata: {labels: *labels}
    spec:
      serviceAccountName: trimtab-actuator
      containers:
        - name: trimtab
          image: trimtab/actuator-service:0.1.0
          env:
            # It mostly waits for the API server, so the optimising compiler would cost more CPU than it saves.
            - {name: JDK_JAVA_OPTIONS, value: "-XX:TieredStopAtLevel=1"}
          resources:
            requests: {cpu: 100m, memory: 320Mi}
            limits: {memory: 448Mi}
      volumes:
        - {name: kafka-user, secret: {secretName: trimtab-actuator, optional: true}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: actuator-service}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: actuator}
