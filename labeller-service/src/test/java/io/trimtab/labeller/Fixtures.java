package io.trimtab.labeller;

import io.trimtab.common.Json;
import io.trimtab.common.action.Command;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.decide.Snapshot;
import io.trimtab.common.model.KubeVirt;
import io.trimtab.common.model.Node;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.Stored;
import io.trimtab.common.settings.Settings;
import io.trimtab.testing.Manifests;
import io.trimtab.testing.Rig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Nodes, facts and KubeVirt objects, from the few fields that a test is about. */
final class Fixtures {
    private Fixtures() {}

    /** @param metadata further fields, in YAML's flow style */
    static Node node(String uid, String metadata, String bootId) {
        return Manifests.object(
                Node.class,
                "{kind: Node, status: {nodeInfo: {bootID: '%s'}}, metadata: {name: w1, uid: %s, %s}}"
                        .formatted(bootId, uid, metadata));
    }

    static Node node(Map<String, String> labels) {
        return node("u1", "labels: " + Json.MAPPER.writeValueAsString(labels), "");
    }

    static NodeFacts facts(String spec) {
        return Manifests.object(
                NodeFacts.class,
                "{apiVersion: trimtab.io/v1, kind: NodeFacts, metadata: {name: w1}, spec: {%s}}".formatted(spec));
    }

    static KubeVirt kubeVirt(String namespace, String configuration) {
        return Manifests.object(
                KubeVirt.class,
                "{apiVersion: kubevirt.io/v1, kind: KubeVirt, metadata: {namespace: %s, name: kv}, spec: {configuration: {%s}}}"
                        .formatted(namespace, configuration));
    }

    /** @param settings {@code key=value;key=value}, without {@code trimtab.labeller.}; null for none */
    static Decision plan(String settings, Stored... objects) {
        var values = new HashMap<String, String>();
        Stream.ofNullable(settings)
                .flatMap(all -> Stream.of(all.split(";")))
                .forEach(pair -> values.put("trimtab.labeller." + pair.split("=", 2)[0], pair.split("=", 2)[1]));
        return new Snapshot(Manifests.view(List.of(objects)))
                .plan(LabellerService.from(Settings.of(values)), Rig.START);
    }

    /** Empty where there is no action. */
    static Command.LabelNode change(Decision decision) {
        return decision.actions().stream()
                .map(action -> (Command.LabelNode) action.command())
                .findFirst()
                .orElse(new Command.LabelNode(Map.of(), List.of(), List.of()));
    }
}
