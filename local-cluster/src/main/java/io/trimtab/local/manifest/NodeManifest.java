package io.trimtab.local.manifest;

import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeJson;
import io.trimtab.local.kubelet.Hardware;
import java.util.List;
import java.util.Map;

/** A Ready Linux node, with 16 CPUs and 64Gi unless told otherwise. */
public final class NodeManifest extends Manifest<NodeManifest> {
    NodeManifest(String name) {
        super(ApiResource.NODES, null, name);
        label("kubernetes.io/hostname", name).label("kubernetes.io/os", "linux");
        set("/status/conditions", List.of(Map.of("type", "Ready", "status", "True", "reason", "KubeletReady")));
        set(
                "/status/nodeInfo",
                Map.of("kubeletVersion", "stand-in", "operatingSystem", "linux", "architecture", "amd64"));
        allocatable("cpu=16,memory=64Gi,pods=110,ephemeral-storage=100Gi");
    }

    /** Sets the capacity and the allocatable amount of the resources named, as in {@code cpu=4,memory=8Gi}. */
    public NodeManifest allocatable(String resources) {
        pairs(resources).forEach(root.withObject("/status/capacity")::put);
        pairs(resources).forEach(root.withObject("/status/allocatable")::put);
        return this;
    }

    /** Gives the node NUMA cells, whose sums become its totals. Its kubelet aligns pods to them and reports on them. */
    public NodeManifest numa(Hardware hardware) {
        hardware.total(Hardware.Cell::capacity)
                .forEach((resource, amount) ->
                        root.withObject("/status/capacity").put(resource, Amounts.format(resource, amount)));
        hardware.total(Hardware.Cell::allocatable)
                .forEach((resource, amount) ->
                        root.withObject("/status/allocatable").put(resource, Amounts.format(resource, amount)));
        return annotation(Hardware.ANNOTATION, KubeJson.MAPPER.writeValueAsString(hardware));
    }

    /** Equal cells, as in {@code numa(2, "cpu=16,memory=64Gi")}, under {@code single-numa-node} in container scope. */
    public NodeManifest numa(int cells, String each) {
        return numa(Hardware.of(Hardware.Policy.SINGLE_NUMA_NODE, Hardware.Scope.CONTAINER, cells, each));
    }

    public NodeManifest taint(String key, String effect) {
        return add("/spec/taints", Map.of("key", key, "effect", effect));
    }

    @Override
    NodeManifest self() {
        return this;
    }
}
