package io.trimtab.cli.demo;

import static io.trimtab.local.manifest.Manifests.pod;

import io.trimtab.common.action.Command;
import io.trimtab.kube.ApiResource;
import io.trimtab.local.Cluster;
import io.trimtab.local.kubelet.Cue;
import io.trimtab.local.manifest.PodView;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A node's agent fails and recovers. Only the work that depends on it is moved. */
final class HealthChapter implements Chapter {
    private static final String NODE = "worker-2";
    private static final String BATCH = "batch";
    // Past the default grace period of 10 minutes, so that the story neither waits nor needs a setting.
    private static final Duration DOWN_FOR = Duration.ofMinutes(15);

    @Override
    public String title() {
        return "health: work leaves a node whose agent is down";
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        cluster.apply(
                pod(BATCH, "report").reclaimed().onNode(NODE),
                pod(BATCH, "ledger").onNode(NODE));
        cluster.awaitReady(BATCH, "", 2);
        stage.await(
                NODE + " has a CustomNodeResource",
                () -> cluster.kube().object(ApiResource.CNRS, NODE).find().isPresent());
        PodView agent = agent(cluster).orElseThrow(() -> new StoryFailed(NODE + " has no agent pod"));

        stage.say(NODE + " runs batch/ledger, and batch/report on capacity that its Katalyst agent reclaims.");
        stage.say("The agent fails its probe. We date that %d minutes back, past the grace period."
                .formatted(DOWN_FOR.toMinutes()));
        cluster.cue(agent, Cue.UNREADY, Instant.now().minus(DOWN_FOR).toString());
        try {
            stage.tell(Command.TaintCnr.class, NODE, 1);
            stage.tell(Command.EvictPod.class, "batch/report", 1);
            stage.verify(
                    NODE + " is closed to reclaimed pods; batch/report is gone and batch/ledger runs on",
                    () -> isTainted(cluster)
                            && cluster.pod(BATCH, "report").isEmpty()
                            && cluster.pod(BATCH, "ledger")
                                    .filter(PodView::isReady)
                                    .isPresent());
            stage.say("The agent recovers.");
        } finally {
            cluster.recover(agent);
        }
        stage.tell(Command.UntaintCnr.class, NODE, 1);
        stage.verify(NODE + " is open again", () -> !isTainted(cluster));
    }

    private static Optional<PodView> agent(Cluster cluster) {
        return cluster.pods(Samples.AGENT_NAMESPACE, Samples.AGENT_SELECTOR).stream()
                .filter(pod -> pod.node().equals(NODE))
                .findFirst();
    }

    private static boolean isTainted(Cluster cluster) {
        return !cluster.taints(ApiResource.CNRS, NODE).isEmpty();
    }
}
