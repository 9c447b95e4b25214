package io.trimtab.local.manifest;

import io.trimtab.kube.ApiResource;

/** A Deployment, StatefulSet, ReplicaSet or DaemonSet whose pods have the label {@code app=<its name>}. */
public final class WorkloadManifest extends PodTemplate<WorkloadManifest> {
    WorkloadManifest(ApiResource resource, String namespace, String name) {
        super(resource, namespace, name, "/spec/template");
        set("/spec/selector/matchLabels/app", name);
        podLabel("app", name);
    }

    public WorkloadManifest replicas(int count) {
        return set("/spec/replicas", count);
    }

    @Override
    WorkloadManifest self() {
        return this;
    }
}
