package io.trimtab.bench;

import io.trimtab.common.bus.Codec;
import io.trimtab.common.bus.UnreadableException;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Pod;
import io.trimtab.common.project.KeptAnnotations;
import io.trimtab.common.project.Projector;
import io.trimtab.common.project.Pruner;
import io.trimtab.common.view.Store;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeJson;
import io.trimtab.local.ChildProcess;
import io.trimtab.local.Ports;
import io.trimtab.watcher.mirror.Sighting;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The watcher at Kubernetes' limit, and a plain informer on the same pods. */
final class WatcherBenchmarks {
    private static final int SAMPLE_PODS = 3000;

    private WatcherBenchmarks() {}

    static void decode(Stage stage) {
        Fleet.Items pods = new Fleet(100, SAMPLE_PODS).of(ApiResource.PODS);
        byte[] page = IntStream.range(0, SAMPLE_PODS)
                .mapToObj(pods::json)
                .collect(Collectors.joining(",", "[", "]"))
                .getBytes(StandardCharsets.UTF_8);
        var projector = new Projector(new KeptAnnotations(List.of()), "default");
        var records = new ArrayList<byte[]>();
        eachPod(page, projector, pod -> records.add(Codec.encode(pod)));
        stage.report.note("size of a pod", page.length / (double) SAMPLE_PODS, "B");
        stage.report.note(
                "size of its record",
                records.stream().mapToInt(record -> record.length).average().orElseThrow(),
                "B");
        stage.report.atLeast(
                "pods decoded and projected per CPU-second, warm",
                perCpuSecond(() -> eachPod(page, projector, Pod::id)),
                25_000,
                "");
        stage.report.note(
                "the same, and encoded as records",
                perCpuSecond(
                        () -> eachPod(page, projector, pod -> Sighting.of(pod).records())),
                "");
        stage.report.note("records read into a view per CPU-second, warm", perCpuSecond(() -> replay(records)), "");
    }

    static void sync(Stage stage) throws IOException {
        Rig rig = stage.rig();
        Rig.Start cold = rig.firstStart("watcher");
        stage.report.atMost("in sync from cold, with -Xmx128m", Report.seconds(cold.untilReady()), 90, "s");
        stage.report.note("CPU for that, the JVM's start included", Report.seconds(cold.cpu()), "s");
        stage.report.note("live heap", Report.mebibytes(cold.heap()), "MiB");

        rig.stop("watcher");
        int changed = stage.scaled(100);
        IntStream.range(0, changed).forEach(rig.fleet::touch);
        Jvm restarted = rig.service("watcher");
        stage.report.note("in sync after a restart on full topics", Report.seconds(restarted.untilReady()), "s");
        stage.report.note("live heap then", Report.mebibytes(restarted.liveHeap()), "MiB");
        // A bound pod has a record by node and one by namespace.
        stage.report.atMost(
                "records republished for %d pods changed meanwhile".formatted(changed),
                restarted.metric("trimtab_watcher_records_total"),
                2.0 * changed,
                "");
    }

    static void informer(Stage stage) throws IOException {
        Rig rig = stage.rig();
        Rig.Start watcher = rig.firstStart("watcher");
        int port = Ports.free();
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:MaxRAMPercentage=70",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                Informer.class.getName(),
                rig.server.url(),
                Integer.toString(rig.fleet.pods()),
                Integer.toString(port));
        try (Jvm informer = new Jvm(ChildProcess.start("informer", command, Map.of(), stage.logs), port).awaitReady()) {
            Duration cpu = informer.cpu();
            long heap = informer.liveHeap();
            stage.report.note("a client-java informer of the pods alone: CPU to sync", Report.seconds(cpu), "s");
            stage.report.note("its live heap", Report.mebibytes(heap), "MiB");
            stage.report.atMost(
                    "the watcher's CPU, for all kinds and Kafka too, as a share of that",
                    100 * Report.seconds(watcher.cpu()) / Report.seconds(cpu),
                    100 / 3.0,
                    "%");
            stage.report.atMost("the watcher's heap, as a share of that", 100.0 * watcher.heap() / heap, 10, "%");
        }
    }

    private static void eachPod(byte[] page, Projector projector, Consumer<Pod> use) {
        try (JsonParser parser = KubeJson.MAPPER.createParser(page)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.START_OBJECT) {
                use.accept(projector.pod(Pruner.read("", "Pod", parser)));
            }
        }
    }

    private static void replay(List<byte[]> records) {
        var store = new Store();
        try {
            for (byte[] record : records) {
                store.put(Codec.decode(Kinds.POD, record));
            }
        } catch (UnreadableException unreadable) {
            throw new IllegalStateException(unreadable);
        }
    }

    /** By this thread's CPU time, over as many passes again as it took to warm up. */
    private static double perCpuSecond(Runnable pass) {
        int passes = 25;
        IntStream.range(0, passes).forEach(warmUp -> pass.run());
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        IntStream.range(0, passes).forEach(timed -> pass.run());
        return 1e9 * passes * SAMPLE_PODS / (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before);
    }
}
