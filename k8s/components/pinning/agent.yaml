apiVersion: apps/v1
kind: DaemonSet
metadata: {name: node-agent, namespace: trimtab-agent}
spec:
  template:
    spec:
      # Root owns the cgroup files, so the agent needs that user but no capability.
      securityContext: {runAsNonRoot: false, runAsUser: 0}
      containers:
        - name: trimtab
          volumeMounts:
            - {name: proc, mountPath: /host/proc, readOnly: true}
            - {name: devices, mountPath: /host/sys/devices/system, readOnly: true}
            - {name: cgroups, mountPath: /host/sys/fs/cgroup}
            - {name: kubelet-config, mountPath: /host/var/lib/kubelet/config.yaml, readOnly: true}
            - {name: pins, mountPath: /host/var/lib/trimtab}
      volumes:
        - {name: proc, hostPath: {path: /proc, type: Directory}}
        - {name: devices, hostPath: {path: /sys/devices/system, type: Directory}}
        - {name: cgroups, hostPath: {path: /sys/fs/cgroup, type: Directory}}
        # The file alone: its folder holds every pod's Secrets. Change the path if your nodes keep it elsewhere.
        - {name: kubelet-config, hostPath: {path: /var/lib/kubelet/config.yaml, type: File}}
        - {name: pins, hostPath: {path: /var/lib/trimtab, type: DirectoryOrCreate}}
