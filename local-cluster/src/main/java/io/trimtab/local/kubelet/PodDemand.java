package io.trimtab.local.kubelet;

import io.trimtab.local.manifest.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** What a pod's containers request, in the order in which they start. Amounts are in the units of {@link Amounts}. */
public record PodDemand(boolean guaranteed, List<Container> containers) {
    public enum Role {
        INIT,
        SIDECAR,
        APP
    }

    public record Container(Role role, Map<String, Long> requests) {}

    public static PodDemand of(JsonNode pod) {
        var containers = new ArrayList<Container>();
        // The kubelet pins nothing for a pod with pod-level resources.
        boolean guaranteed = pod.at("/spec/resources").isEmpty();
        for (String list : List.of("initContainers", "containers")) {
            for (JsonNode container : pod.path("spec").path(list)) {
                Map<String, Long> limits = Amounts.of(container.at("/resources/limits"));
                var requests = new TreeMap<>(limits);
                requests.putAll(Amounts.of(container.at("/resources/requests")));
                for (String resource : List.of(Amounts.CPU, Amounts.MEMORY)) {
                    long limit = limits.getOrDefault(resource, 0L);
                    guaranteed &= limit > 0 && requests.getOrDefault(resource, 0L) == limit;
                }
                boolean restarts = container.path("restartPolicy").asString("").equals("Always");
                containers.add(new Container(
                        list.equals("containers") ? Role.APP : restarts ? Role.SIDECAR : Role.INIT, requests));
            }
        }
        return new PodDemand(guaranteed, containers);
    }

    /** The most that the pod holds at any one time, of the part of each container's requests that {@code counted} keeps. */
    Map<String, Long> peak(UnaryOperator<Map<String, Long>> counted) {
        var staying = new TreeMap<String, Long>();
        var peak = new TreeMap<String, Long>();
        for (Container container : containers) {
            counted.apply(container.requests()).forEach((resource, amount) -> {
                long now = staying.getOrDefault(resource, 0L) + amount;
                peak.merge(resource, now, Math::max);
                if (container.role() != Role.INIT) {
                    staying.put(resource, now);
                }
            });
        }
        return peak;
    }
}
