package io.trimtab.local.manifest;

import io.trimtab.kube.ApiResource;
import java.util.Map;

/** A node's Katalyst CustomNodeResource. */
public final class CnrManifest extends Manifest<CnrManifest> {
    CnrManifest(String node) {
        super(ApiResource.CNRS, null, node);
        root.putObject("spec");
    }

    public CnrManifest taint(String key, String effect, String qosLevel) {
        return add("/spec/taints", Map.of("key", key, "effect", effect, "qosLevel", qosLevel));
    }

    @Override
    CnrManifest self() {
        return this;
    }
}
