package io.trimtab.local.manifest;

import io.trimtab.kube.KubeJson;
import tools.jackson.databind.node.ObjectNode;

/** One container. Resource lists are written as {@code cpu=500m,memory=1Gi}. */
public final class ContainerSpec {
    final ObjectNode json;

    ContainerSpec(String name) {
        this.json = KubeJson.object().put("name", name).put("image", "example.invalid/" + name + ":1");
    }

    public ContainerSpec requests(String resources) {
        Manifest.pairs(resources).forEach(json.withObject("/resources/requests")::put);
        return this;
    }

    public ContainerSpec limits(String resources) {
        Manifest.pairs(resources).forEach(json.withObject("/resources/limits")::put);
        return this;
    }

    /** Requests and limits alike. */
    public ContainerSpec guaranteed(String resources) {
        return requests(resources).limits(resources);
    }

    public ContainerSpec restartsOnResize(String resource) {
        json.withArrayProperty("resizePolicy")
                .addObject()
                .put("resourceName", resource)
                .put("restartPolicy", "RestartContainer");
        return this;
    }
}
