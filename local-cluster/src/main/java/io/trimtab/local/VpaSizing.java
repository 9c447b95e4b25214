package io.trimtab.local;

import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeJson;
import io.trimtab.local.manifest.Amounts;
import java.math.BigInteger;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The size of a new pod: its VPA's target within the policy's bounds, with limits kept in proportion. It matches pods by
 * the target's {@code matchLabels}, and knows no LimitRange or startup boost.
 */
final class VpaSizing {
    private VpaSizing() {}

    /** A JSON patch, empty if no VPA sizes the pod. */
    static ArrayNode patch(KubeClient kube, String namespace, JsonNode pod) {
        ArrayNode patch = KubeJson.MAPPER.createArrayNode();
        JsonNode vpa = kube.in(ApiResource.VPAS, namespace).find().stream()
                .flatMap(list -> list.path("items").valueStream())
                .filter(each ->
                        !each.at("/spec/updatePolicy/updateMode").asString("").equals("Off")
                                && selects(kube, namespace, each, pod))
                .findFirst()
                .orElse(MissingNode.getInstance());
        JsonNode containers = pod.at("/spec/containers");
        for (int i = 0; i < containers.size(); i++) {
            String name = containers.path(i).path("name").asString();
            JsonNode target = entry(vpa.at("/status/recommendation/containerRecommendations"), name)
                    .map(found -> found.path("target"))
                    .orElse(MissingNode.getInstance());
            JsonNode policies = vpa.at("/spec/resourcePolicy/containerPolicies");
            JsonNode policy =
                    entry(policies, name).or(() -> entry(policies, "*")).orElse(MissingNode.getInstance());
            if (!target.isEmpty()) {
                patch.addObject()
                        .put("op", "add")
                        .put("path", "/spec/containers/" + i + "/resources")
                        .set("value", resized(containers.path(i).path("resources"), target, policy));
            }
        }
        return patch;
    }

    private static ObjectNode resized(JsonNode resources, JsonNode target, JsonNode policy) {
        ObjectNode result = resources instanceof ObjectNode given ? given.deepCopy() : KubeJson.object();
        target.forEachEntry((resource, recommended) -> {
            long request = Amounts.of(resources.path("requests"), resource);
            long limit = Amounts.of(resources.path("limits"), resource);
            long max = Amounts.of(policy.path("maxAllowed"), resource);
            long size = Math.max(
                    Amounts.parse(resource, recommended.asString()), Amounts.of(policy.path("minAllowed"), resource));
            size = max > 0 ? Math.min(size, max) : size;
            if (limit > 0 && policy.path("controlledValues").asString("").equals("RequestsOnly")) {
                size = Math.min(size, limit);
            } else if (limit > 0) {
                long scaled = request == 0
                        ? size
                        : BigInteger.valueOf(limit)
                                .multiply(BigInteger.valueOf(size))
                                .divide(BigInteger.valueOf(request))
                                .longValue();
                result.withObjectProperty("limits").put(resource, Amounts.format(resource, scaled));
            }
            result.withObjectProperty("requests").put(resource, Amounts.format(resource, size));
        });
        return result;
    }

    private static boolean selects(KubeClient kube, String namespace, JsonNode vpa, JsonNode pod) {
        JsonNode ref = vpa.at("/spec/targetRef");
        return ApiResource.known(
                        ref.path("apiVersion").asString("apps/v1"),
                        ref.path("kind").asString(""))
                .flatMap(kind -> kube.object(kind, namespace, ref.path("name").asString())
                        .find())
                .map(workload -> workload.at("/spec/selector/matchLabels"))
                .filter(wanted -> !wanted.isEmpty()
                        && wanted.propertyStream()
                                .allMatch(label -> label.getValue()
                                        .equals(pod.at("/metadata/labels").path(label.getKey()))))
                .isPresent();
    }

    private static Optional<JsonNode> entry(JsonNode entries, String container) {
        return entries.valueStream()
                .filter(entry -> entry.path("containerName").asString("").equals(container))
                .findFirst();
    }
}
