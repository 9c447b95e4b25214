package io.trimtab.e2e.sim;

import io.trimtab.common.model.Api;
import io.trimtab.common.model.Cnr;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Node;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.Taint;
import io.trimtab.common.rules.HealthTaints;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The model cluster: six nodes, two agents on each, and workloads of every kind that Trimtab treats differently. */
final class World {
    static final List<String> NODES = List.of("n0", "n1", "n2", "n3", "n4", "n5");
    static final String SMT = "trimtab.io/smt";
    /** In one of the labeller's families, of which these nodes' facts say nothing. */
    static final String UNKNOWN_FAMILY = "kubevirt.io/sev";

    final Timeline time;
    final Dice dice;
    final Etcd etcd;
    final App cnrAgent;
    final App nodeAgent;
    final List<App> sized;
    final List<App> apps = new ArrayList<>();
    final Map<String, Integer> threadsPerCore = new TreeMap<>();
    /** The nodes on which an agent is ever down by itself, and not as part of a wave. Health may act on no others. */
    final Set<String> ailing = new TreeSet<>();

    private int uids;

    World(Timeline time, Dice shape, Dice dice) {
        this.time = time;
        this.dice = dice;
        this.etcd = new Etcd(time);
        etcd.put(new Api(
                Api.CNR,
                "node.katalyst.kubewharf.io",
                "CustomNodeResource",
                "customnoderesources",
                List.of("v1alpha1"),
                null,
                false));
        for (String node : NODES) {
            etcd.put(new Node(
                    node,
                    nextUid(),
                    Map.of(UNKNOWN_FAMILY, "true"),
                    Map.of(),
                    Timeline.START,
                    false,
                    List.of(),
                    false,
                    true,
                    Map.of("cpu", 64_000L, "memory", 1L << 36),
                    null));
            threadsPerCore.put(node, 2);
        }
        cnrAgent = app("DaemonSet", "agents", "katalyst", NODES.size());
        nodeAgent = app("DaemonSet", "agents", "cni", NODES.size());
        app("ReplicaSet", "batch", "jobs", NODES.size() + 3).reclaimed = true;
        app("ReplicaSet", "kube-system", "platform", 3).reclaimed = true;

        App web = app("ReplicaSet", "shop", "web", shape.between(3, 6));
        web.updateMode = "Recreate";
        App db = app("StatefulSet", "data", "db", shape.between(2, 4));
        db.updateMode = "Recreate";
        db.minAvailable = shape.chance(0.5) ? db.replicas - 1 : 0;
        App jvm = app("ReplicaSet", "shop", "jvm", 4);
        jvm.updateMode = "InPlaceOrRecreate";
        jvm.restartsOnResize = true;
        jvm.minAvailable = shape.chance(0.5) ? 3 : 0;
        App cache = app("ReplicaSet", "edge", "cache", 2);
        cache.updateMode = "InPlaceOrRecreate";
        sized = List.of(web, db, jvm, cache);
        apps.forEach(App::start);
    }

    String nextUid() {
        return "uid-" + uids++;
    }

    String schedule() {
        return dice.oneOf(NODES.stream().filter(node -> !ailing.contains(node)).toList());
    }

    Optional<ModelPod> pod(String namespace, String name) {
        return apps.stream()
                .filter(app -> app.namespace.equals(namespace))
                .flatMap(app -> app.pods.stream())
                .filter(pod -> pod.name.equals(name))
                .findFirst();
    }

    NodeFacts facts(String node) {
        var cpu = new NodeFacts.Cpu(List.of(), null, threadsPerCore.get(node));
        return new NodeFacts(
                node,
                new NodeFacts.Spec(
                        time.instant(), null, null, null, null, null, cpu, List.of(), List.of(), null, List.of()));
    }

    void editNode(String name, Consumer<Map<String, String>> editLabels, Consumer<List<Taint>> editTaints) {
        Node node = etcd.get(Kinds.NODE, name);
        var labels = new TreeMap<>(node.labels());
        var taints = new ArrayList<>(node.taints());
        editLabels.accept(labels);
        editTaints.accept(taints);
        etcd.put(new Node(
                name,
                node.uid(),
                labels,
                node.annotations(),
                node.created(),
                false,
                taints,
                false,
                true,
                node.allocatable(),
                null));
    }

    /** Whether Trimtab has nothing left to do, judged without its rules. */
    boolean isInTrim() {
        return NODES.stream().allMatch(this::isInTrim)
                && sized.stream().allMatch(app -> app.pods.stream().allMatch(pod -> pod.runsAt(app.size())));
    }

    /** What does not depend on chance or timing, to compare with another run's. */
    List<String> endState() {
        var lines = new ArrayList<String>();
        for (Node node : etcd.all(Kinds.NODE)) {
            lines.add("%s %s %s %s"
                    .formatted(
                            node.name(),
                            node.labels(),
                            node.taints().stream().map(Taint::describe).sorted().toList(),
                            etcd.get(Kinds.CNR, node.name()).taints()));
        }
        apps.forEach(app -> lines.add("%s %d %s"
                .formatted(
                        app.name,
                        app.serving(),
                        app.pods.stream()
                                .map(pod ->
                                        pod.pod().containers().get(0).current().requests())
                                .toList())));
        return lines;
    }

    private boolean isInTrim(String name) {
        Node node = etcd.get(Kinds.NODE, name);
        Cnr cnr = etcd.get(Kinds.CNR, name);
        boolean down = !cnrAgent.podOn(name).isReady();
        return cnr != null
                && HealthTaints.CNR.isIn(cnr.taints()) == down
                && HealthTaints.forAgent(nodeAgent.name).isIn(node.taints())
                        != nodeAgent.podOn(name).isReady()
                && Boolean.toString(threadsPerCore.get(name) > 1)
                        .equals(node.labels().get(SMT))
                && !(down
                        && apps.stream()
                                .filter(World::mayBeReclaimed)
                                .flatMap(app -> app.pods.stream())
                                .anyMatch(pod -> pod.node.equals(name)));
    }

    static boolean mayBeReclaimed(App app) {
        return app.reclaimed && !app.namespace.equals("kube-system");
    }

    private App app(String kind, String namespace, String name, int replicas) {
        var app = new App(this, kind, namespace, name, replicas);
        apps.add(app);
        return app;
    }
}
