package io.trimtab.local.manifest;

import io.trimtab.kube.ApiResource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A VerticalPodAutoscaler named as its workload, with the status that the recommender would write. */
public final class VpaManifest extends Manifest<VpaManifest> {
    private final Map<String, Object> recommendations = new LinkedHashMap<>();

    VpaManifest(JsonNode workload) {
        super(
                ApiResource.VPAS,
                workload.at("/metadata/namespace").asString(),
                workload.at("/metadata/name").asString());
        set(
                "/spec/targetRef",
                Map.of("apiVersion", workload.path("apiVersion"), "kind", workload.path("kind"), "name", name()));
    }

    /** Such as {@code Recreate} or {@code InPlaceOrRecreate}. */
    public VpaManifest mode(String updateMode) {
        return set("/spec/updatePolicy/updateMode", updateMode);
    }

    public VpaManifest minReplicas(int count) {
        return set("/spec/updatePolicy/minReplicas", count);
    }

    /** For the container {@code app}, with both bounds at the target. */
    public VpaManifest recommends(String target) {
        return recommends("app", target, target, target);
    }

    /** Replaces the container's recommendation. Each list is written as {@code cpu=500m,memory=1Gi}. */
    public VpaManifest recommends(String container, String lowerBound, String target, String upperBound) {
        recommendations.put(
                container,
                Map.of(
                        "containerName",
                        container,
                        "lowerBound",
                        pairs(lowerBound),
                        "target",
                        pairs(target),
                        "upperBound",
                        pairs(upperBound)));
        return set("/status/recommendation/containerRecommendations", List.copyOf(recommendations.values()));
    }

    @Override
    VpaManifest self() {
        return this;
    }
}
