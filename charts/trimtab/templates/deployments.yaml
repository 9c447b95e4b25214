{{- if not (include "trimtab.embedded" .) }}
{{- range $name, $service := .Values.services }}
{{- if $service.enabled }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}-service, namespace: {{ $.Release.Namespace | quote }}}
spec:
  replicas: {{ $service.replicas }}
  selector:
    matchLabels: {{ include "trimtab.labels" $name }}
  template:
    metadata:
      labels: {{ include "trimtab.labels" $name }}
      annotations: {{ include "trimtab.settingsChecksum" $ }}
    spec:
      {{- if has $name (list "watcher" "actuator") }}
      serviceAccountName: trimtab-{{ $name }}
      {{- else }}
      automountServiceAccountToken: false
      {{- end }}
      {{- include "trimtab.pod" $ | nindent 6 }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: trimtab}}
          matchLabelKeys: [pod-template-hash]
        {{- end }}
      containers:
        - name: trimtab
          {{- include "trimtab.image" (list $ (print $name "-service")) | nindent 10 }}
          args: [--spring.config.additional-location=/etc/trimtab/config/trimtab.yaml]
          {{- if eq $name "topology" }}
          env:
            - {name: TRIMTAB_TOPOLOGY_EXTENDER_PORT, value: "8081"}
            - {name: TRIMTAB_TOPOLOGY_EXTENDER_ADVERTISED_HOST, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          {{- else if eq $name "actuator" }}
          env:
            - {name: JDK_JAVA_OPTIONS, value: "-XX:TieredStopAtLevel=1"}
          {{- else if eq $name "admission" }}
          env:
            {{- include "trimtab.webhookEnv" $ | nindent 12 }}
          {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            {{- if eq $name "topology" }}
            - {name: extender, containerPort: 8081}
            {{- else if eq $name "admission" }}
            - {name: webhook, containerPort: 8443}
            {{- end }}
          resources: {{ toJson $service.resources }}
          {{- include "trimtab.container" $ | nindent 10 }}
          volumeMounts:
            {{- include "trimtab.mounts" $ | nindent 12 }}
            {{- if eq $name "admission" }}
            - {name: tls, mountPath: /etc/trimtab/tls, readOnly: true}
            {{- end }}
      volumes:
        {{- include "trimtab.volumes" (list $ $name) | nindent 8 }}
        {{- if eq $name "admission" }}
        - {name: tls, secret: {secretName: {{ $.Values.webhook.certificate.secretName }}}}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: {{ $name }}-service, namespace: {{ $.Release.Namespace | quote }}}
spec:
  maxUnavailable: 1
  {{- /* While Kafka is down no pod is ready, and that must not block a drain. */}}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ include "trimtab.labels" $name }}
{{- end }}
{{- end }}
{{- end }}
