package io.trimtab.e2e.sim;

import io.trimtab.common.model.Namespace;
import io.trimtab.common.model.Owner;
import io.trimtab.common.model.Resources;
import io.trimtab.common.model.Selector;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A workload, with its controller, and perhaps a VPA with its admission controller and a PodDisruptionBudget. */
final class App {
    final String kind;
    final String namespace;
    final String name;
    final List<ModelPod> pods = new ArrayList<>();
    int replicas;
    int minAvailable;
    boolean reclaimed;
    boolean restartsOnResize;
    String updateMode;
    /** How often something other than Trimtab has lowered the share of its pods that serve. */
    int mishaps;

    private final World world;
    private final String uid;
    private long cpu = 100;
    private int made;

    App(World world, String kind, String namespace, String name, int replicas) {
        this.world = world;
        this.kind = kind;
        this.namespace = namespace;
        this.name = name;
        this.replicas = replicas;
        this.uid = world.nextUid();
    }

    Owner owner() {
        return new Owner("apps/v1", kind, name, uid);
    }

    Selector selector() {
        return Selector.of(Map.of("app", name));
    }

    Resources size() {
        return new Resources(Map.of(Resources.CPU, cpu), Map.of());
    }

    int serving() {
        return (int) pods.stream().filter(ModelPod::serves).count();
    }

    ModelPod podOn(String node) {
        return pods.stream().filter(pod -> pod.node.equals(node)).findFirst().orElseThrow();
    }

    void start() {
        world.etcd.put(new Namespace(namespace, Map.of(), Map.of()));
        IntStream.range(0, replicas).forEach(index -> add(World.NODES.get(index % World.NODES.size())));
        scale(replicas);
        recommend(cpu);
    }

    void scale(int wanted) {
        mishaps += wanted - replicas;
        replicas = wanted;
        world.etcd.put(new Workload(namespace, kind, name, uid, null, selector(), replicas));
        reconcile();
    }

    void recommend(long millicores) {
        cpu = millicores;
        if (updateMode != null) {
            var recommendation = new Vpa.Recommendation(
                    "app", size().requests(), Map.of(Resources.CPU, cpu - 10), Map.of(Resources.CPU, cpu + 10));
            world.etcd.put(new Vpa(
                    namespace,
                    name,
                    "vpa-" + uid,
                    Timeline.START,
                    1,
                    new Owner("apps/v1", kind, name, ""),
                    updateMode,
                    null,
                    null,
                    List.of(),
                    List.of(),
                    null,
                    List.of(recommendation)));
        }
    }

    /** A StatefulSet waits until a name is free again; a ReplicaSet replaces a pod as soon as it terminates. */
    void reconcile() {
        while (pods.stream()
                        .filter(pod -> reusesNames() || !pod.isTerminating())
                        .count()
                < replicas) {
            add(world.schedule());
        }
    }

    private void add(String node) {
        int index = reusesNames()
                ? IntStream.range(0, replicas)
                        .filter(free -> pods.stream().noneMatch(pod -> pod.name.equals(name + "-" + free)))
                        .findFirst()
                        .orElseThrow()
                : made++;
        pods.add(new ModelPod(world, this, name + "-" + index, node));
    }

    private boolean reusesNames() {
        return kind.equals("StatefulSet");
    }
}
