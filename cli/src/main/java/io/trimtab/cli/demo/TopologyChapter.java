package io.trimtab.cli.demo;

import static io.trimtab.cli.demo.Samples.TELCO;

import io.trimtab.common.action.Command;
import io.trimtab.kube.ApiResource;
import io.trimtab.local.Cluster;
import io.trimtab.local.manifest.PodView;
import java.util.List;

/** The same pod is scheduled twice: by the stock scheduler alone, and through Trimtab's gate. */
final class TopologyChapter implements Chapter {
    private static final String POD = "dpdk";
    private static final int CPUS = 10;

    @Override
    public String title() {
        return "topology: a pod goes where one NUMA cell can hold it";
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        removePod(stage);
        stage.say("telco/dpdk needs %d CPUs in one cell. Free in each cell: %s on numa-1, %s on numa-2."
                .formatted(
                        CPUS,
                        String.join(" + ", freeCpus(cluster, "numa-1")),
                        String.join(" + ", freeCpus(cluster, "numa-2"))));

        cluster.apply(Samples.pinned(POD, CPUS));
        stage.await(
                "a kubelet has judged telco/dpdk",
                () -> pod(cluster).isRunning() || pod(cluster).isFinished());
        PodView unaided = pod(cluster);
        stage.say("The stock scheduler sees only totals and picks %s, whose kubelet %s."
                .formatted(
                        unaided.node(),
                        unaided.isRejected() ? "rejects it: TopologyAffinityError" : "happens to admit it"));
        removePod(stage);

        stage.say("The same pod again, now with the scheduling gate trimtab.io/numa.");
        cluster.apply(Samples.pinned(POD, CPUS).gated());
        stage.tell(Command.PlacePod.class, "telco/dpdk", 1);
        stage.verify(
                "telco/dpdk runs on numa-2",
                () -> pod(cluster).isReady() && pod(cluster).node().equals("numa-2"));
    }

    private static void removePod(Stage stage) {
        Cluster cluster = stage.cluster();
        cluster.delete(Samples.pinned(POD, CPUS));
        stage.await(
                "telco/dpdk is gone and numa-2 reports a cell with room for it",
                () -> cluster.pod(TELCO, POD).isEmpty()
                        && freeCpus(cluster, "numa-2").stream().anyMatch(free -> Integer.parseInt(free) >= CPUS));
    }

    private static PodView pod(Cluster cluster) {
        return cluster.pod(TELCO, POD).orElseThrow(() -> new StoryFailed("telco/dpdk has vanished"));
    }

    private static List<String> freeCpus(Cluster cluster, String node) {
        return cluster.kube()
                .object(ApiResource.TOPOLOGIES, node)
                .get()
                .path("zones")
                .valueStream()
                .flatMap(zone -> zone.path("resources").valueStream())
                .filter(resource -> resource.path("name").asString("").equals("cpu"))
                .map(resource -> resource.path("available").asString("0"))
                .toList();
    }
}
