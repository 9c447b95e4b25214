package io.trimtab.local.manifest;

import io.trimtab.kube.ApiResource;

/** A pod that no controller owns. */
public final class PodManifest extends PodTemplate<PodManifest> {
    PodManifest(String namespace, String name) {
        super(ApiResource.PODS, namespace, name, "");
    }

    @Override
    PodManifest self() {
        return this;
    }
}
