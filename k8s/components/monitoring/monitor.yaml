apiVersion: v1
kind: Service
metadata: {name: metrics, namespace: trimtab, labels: {app.kubernetes.io/name: trimtab}}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: trimtab}
  ports:
    - {name: metrics, port: 8080, targetPort: http}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: trimtab, namespace: trimtab}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: trimtab}}
  endpoints:
    # Trimtab's own `service` label must win over the one that names the Kubernetes Service.
    - {port: metrics, interval: 30s, honorLabels: true}
