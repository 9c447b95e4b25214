package io.trimtab.e2e.topology;

import static io.trimtab.e2e.harness.Eventually.eventually;
import static io.trimtab.local.manifest.Manifests.namespace;
import static io.trimtab.local.manifest.Manifests.node;
import static io.trimtab.local.manifest.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeJson;
import io.trimtab.local.Cluster;
import io.trimtab.local.manifest.NodeManifest;
import io.trimtab.local.manifest.PodManifest;
import io.trimtab.local.manifest.PodView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** 100 Guaranteed pods of 6 CPUs for 20 nodes of 2 x 16 CPUs, where 80 fit. Each burst has nodes and a namespace of its own. */
public final class Burst implements AutoCloseable {
    public static final int PODS = 100;
    public static final int FITTING = 80;
    public static final int FIRST_WAVE = 40;
    public static final String SIZE = "cpu=6,memory=1Gi";

    private static final AtomicInteger COUNT = new AtomicInteger();

    private final String name = "burst-" + COUNT.incrementAndGet();
    private final List<NodeManifest> nodes = new ArrayList<>();
    private final Cluster cluster;
    private final Way way;
    private final AtomicInteger sent = new AtomicInteger();

    public enum Way {
        GATE,
        EXTENDER
    }

    public record Counts(long running, long rejected, long waiting) {}

    public Burst(Cluster cluster, Way way) {
        this.cluster = cluster;
        this.way = way;
        cluster.apply(namespace(name));
    }

    public Burst addNodes(int count) {
        List<NodeManifest> added = IntStream.range(nodes.size(), nodes.size() + count)
                .mapToObj(i ->
                        node("%s-n%02d".formatted(name, i)).label("burst", name).numa(2, "cpu=16,memory=64Gi"))
                .toList();
        nodes.addAll(added);
        cluster.applyAtOnce(added);
        return this;
    }

    /** Only a node whose report Trimtab has read gets a score above 0. */
    public Burst awaitReports(UnaryOperator<String> prioritize) {
        String call = KubeJson.MAPPER.writeValueAsString(
                Map.of("Pod", pod(name, "probe").guaranteed(SIZE).json(), "NodeNames", nodeNames()));
        eventually(() -> assertThat(KubeJson.MAPPER
                        .readTree(prioritize.apply(call))
                        .valueStream()
                        .filter(host -> host.path("Score").asInt(0) > 0))
                .hasSize(nodes.size()));
        return this;
    }

    public PodManifest nextPod() {
        PodManifest pod = pod(name, "p%03d".formatted(sent.getAndIncrement()))
                .guaranteed(SIZE)
                .nodeSelector("burst=" + name);
        return way == Way.GATE ? pod.gated() : pod;
    }

    public void send(int count) {
        cluster.applyAtOnce(Stream.generate(this::nextPod).limit(count).toList());
    }

    public String namespaceName() {
        return name;
    }

    public List<String> nodeNames() {
        return nodes.stream().map(NodeManifest::name).toList();
    }

    public List<PodView> pods() {
        return cluster.pods(name);
    }

    public Counts counts() {
        List<PodView> pods = pods();
        return new Counts(
                pods.stream().filter(PodView::isRunning).count(),
                pods.stream().filter(PodView::isRejected).count(),
                pods.stream().filter(Burst::waits).count());
    }

    @Override
    public void close() {
        cluster.kube().in(ApiResource.PODS, name).delete(KubeJson.object().put("gracePeriodSeconds", 0));
        nodes.forEach(cluster::delete);
    }

    /** Still gated, or turned down by the scheduler. */
    private static boolean waits(PodView pod) {
        return pod.isGated()
                || pod.condition("PodScheduled")
                        .filter(scheduled ->
                                scheduled.path("reason").asString("").equals("Unschedulable"))
                        .isPresent();
    }
}
