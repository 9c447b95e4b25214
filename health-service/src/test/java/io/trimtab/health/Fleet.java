package io.trimtab.health;

import io.trimtab.common.action.Action;
import io.trimtab.common.model.Api;
import io.trimtab.common.model.Cnr;
import io.trimtab.common.model.Namespace;
import io.trimtab.common.model.Node;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Stored;
import io.trimtab.common.model.Taint;
import io.trimtab.common.settings.Settings;
import io.trimtab.common.settings.Values;
import io.trimtab.testing.Manifests;
import io.trimtab.testing.Rig;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Objects for health's tests. Times count back from the rig's start. */
final class Fleet {
    static final Instant NOW = Rig.START;
    static final Api CNR_API = new Api(
            Api.CNR,
            "node.katalyst.kubewharf.io",
            "CustomNodeResource",
            "customnoderesources",
            List.of("v1alpha1"),
            null,
            false);
    static final Namespace JOBS = new Namespace("jobs", Map.of(), Map.of());
    static final String RECLAIMED = "annotations: {katalyst.kubewharf.io/qos_level: reclaimed_cores}";

    private Fleet() {}

    /** Nodes {@code n1} and up, each with its CNR and a ready agent. */
    static List<Stored> healthy(int nodes) {
        var objects = new ArrayList<Stored>(List.of(CNR_API, JOBS));
        IntStream.rangeClosed(1, nodes)
                .mapToObj(i -> "n" + i)
                .forEach(name -> objects.addAll(List.of(node(name), cnr(name), agent(name, true, "2h"))));
        return objects;
    }

    static Node node(String name, Taint... taints) {
        return new Node(
                name,
                "uid-" + name,
                Map.of(),
                Map.of(),
                ago("24h"),
                false,
                List.of(taints),
                false,
                true,
                Map.of(),
                null);
    }

    static Cnr cnr(String name, Taint... taints) {
        return new Cnr(name, "cnr-" + name, List.of(taints), null);
    }

    static Pod agent(String node, boolean ready, String sinceAgo) {
        return agent("agent-" + node, node, ready, sinceAgo);
    }

    static Pod agent(String name, String node, boolean ready, String sinceAgo) {
        return Manifests.object(Pod.class, """
                kind: Pod
                metadata: {namespace: agents, name: %s, uid: u, labels: {app: katalyst-agent}}
                spec: {nodeName: %s}
                status: {phase: Running, conditions: [{type: Ready, status: %s, lastTransitionTime: '%s'}]}
                """.formatted(name, node, ready, ago(sinceAgo)));
    }

    static Pod job(String node, String metadata) {
        return Manifests.object(Pod.class, """
                kind: Pod
                metadata: {namespace: jobs, name: job-%s, uid: u, %s}
                spec: {nodeName: %s}
                """.formatted(node, metadata, node));
    }

    static Instant ago(String duration) {
        return NOW.minus(Values.duration(duration));
    }

    /** From {@code key=value;key=value}, below {@code trimtab.health}. */
    static Settings settings(String values) {
        return Settings.of(Stream.of(values.split(";"))
                .filter(pair -> !pair.isBlank())
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> "trimtab.health." + pair[0].strip(), pair -> pair[1])));
    }

    static String brief(Action action) {
        return action.command().type() + " " + action.target().fullName();
    }
}
