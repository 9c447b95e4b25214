package io.trimtab.cli.demo;

import io.trimtab.common.action.Command;
import io.trimtab.kube.ApiResource;
import io.trimtab.local.Cluster;
import java.util.List;
import java.util.function.Consumer;

/**
 * A node joins, and is labelled from this machine's hardware.
 *
 * @param agent reads this host's facts and publishes them as the named node's
 */
record LabellerChapter(Consumer<String> agent) implements Chapter {
    @Override
    public String title() {
        return "labeller: a new node is labelled from its hardware";
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        String node = unusedName(cluster);
        stage.say(node + " joins. Its node agent reads this very machine and publishes the facts.");
        cluster.apply(Samples.worker(node));
        agent.accept(node);

        stage.tell(Command.LabelNode.class, node, 1);
        stage.verify(node + " has these labels", () -> !ownLabels(cluster, node).isEmpty());
        List<String> labels = ownLabels(cluster, node);
        List<String> plain =
                labels.stream().filter(label -> !label.contains("/cpu-flag.")).toList();
        plain.forEach(label -> stage.say("      " + label));
        if (plain.size() < labels.size()) {
            stage.say("      and " + (labels.size() - plain.size()) + " for CPU flags");
        }
    }

    private static String unusedName(Cluster cluster) {
        int number = 1;
        while (cluster.kube()
                .object(ApiResource.NODES, "worker-" + number)
                .find()
                .isPresent()) {
            number++;
        }
        return "worker-" + number;
    }

    private static List<String> ownLabels(Cluster cluster, String node) {
        return cluster.nodeLabels(node).entrySet().stream()
                .filter(label -> label.getKey().startsWith("trimtab.io/"))
                .map(label -> label.getKey() + "=" + label.getValue())
                .toList();
    }
}
