apiVersion: apps/v1
kind: Deployment
metadata: {name: topology-service}
spec:
  replicas: 2
  selector:
    matchLabels: &labels {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: topology}
  template:
    metadata: {labels: *labels}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: trimtab
          image: trimtab/topology-service:0.1.0
          env:
            - {name: TRIMTAB_TOPOLOGY_EXTENDER_PORT, value: "8081"}
            - {name: TRIMTAB_TOPOLOGY_EXTENDER_ADVERTISED_HOST, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          ports:
            - {name: extender, containerPort: 8081}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 640Mi}
      volumes:
        - {name: kafka-user, secret: {secretName: trimtab-topology, optional: true}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: topology-service}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: topology}
---
apiVersion: v1
kind: Service
metadata: {name: extender}
spec:
  selector: {app.kubernetes.io/name: trimtab, app.kubernetes.io/component: topology}
  ports:
    - {name: extender, port: 8081, targetPort: extender}
