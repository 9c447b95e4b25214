apiVersion: v1
kind: ServiceAccount
metadata: {name: trimtab-scheduler, namespace: trimtab}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: trimtab-scheduler}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:kube-scheduler"}
subjects:
  - {kind: ServiceAccount, name: trimtab-scheduler, namespace: trimtab}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: trimtab-volume-scheduler}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:volume-scheduler"}
subjects:
  - {kind: ServiceAccount, name: trimtab-scheduler, namespace: trimtab}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: trimtab-scheduler, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "extension-apiserver-authentication-reader"}
subjects:
  - {kind: ServiceAccount, name: trimtab-scheduler, namespace: trimtab}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: trimtab-scheduler, namespace: trimtab}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [trimtab-scheduler], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: trimtab-scheduler, namespace: trimtab}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: trimtab-scheduler}
subjects:
  - {kind: ServiceAccount, name: trimtab-scheduler, namespace: trimtab}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: scheduler, namespace: trimtab}
spec:
  replicas: 2
  selector:
    matchLabels: &labels {app.kubernetes.io/name: kube-scheduler, app.kubernetes.io/component: scheduler}
  template:
    metadata: {labels: *labels}
    spec:
      serviceAccountName: trimtab-scheduler
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: scheduler
          # Keep to your cluster's minor version.
          image: registry.k8s.io/kube-scheduler:v1.34.3
          command: [kube-scheduler, --config=/etc/scheduler/config.yaml]
          livenessProbe: {httpGet: {path: /livez, port: 10259, scheme: HTTPS}, initialDelaySeconds: 15}
          readinessProbe: {httpGet: {path: /readyz, port: 10259, scheme: HTTPS}}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/scheduler, readOnly: true}
      volumes:
        - {name: config, configMap: {name: scheduler-config}}
