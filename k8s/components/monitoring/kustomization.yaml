# Needs the Prometheus operator. Label Prometheus's namespace trimtab.io/monitoring=true, or it cannot scrape.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - monitor.yaml
  - alerts.yaml
configMapGenerator:
  - name: trimtab-dashboard
    namespace: trimtab
    files: [dashboard.json]
    options: {disableNameSuffixHash: true, labels: {grafana_dashboard: "1"}}
