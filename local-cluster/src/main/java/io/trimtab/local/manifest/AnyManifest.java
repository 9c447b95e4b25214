package io.trimtab.local.manifest;

import io.trimtab.kube.ApiResource;
import org.jspecify.annotations.Nullable;

/** An object of a kind that has no builder of its own. */
public final class AnyManifest extends Manifest<AnyManifest> {
    AnyManifest(ApiResource resource, @Nullable String namespace, String name) {
        super(resource, namespace, name);
    }

    @Override
    AnyManifest self() {
        return this;
    }
}
