package io.trimtab.bench;

import io.trimtab.e2e.topology.Burst;
import io.trimtab.e2e.topology.Burst.Way;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeJson;
import io.trimtab.kube.KubeRequest;
import io.trimtab.kube.Watch;
import io.trimtab.local.ClusterOptions;
import io.trimtab.local.LocalCluster;
import io.trimtab.local.Waits;
import io.trimtab.local.manifest.PodView;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** How soon a burst of Guaranteed pods is running, with the real scheduler, one {@code trimtab run}, and reports 10 s apart. */
final class BurstBenchmark {

    private BurstBenchmark() {}

    static void burst(Stage stage) throws Exception {
        for (Way way : List.of(Way.EXTENDER, Way.GATE)) {
            burst(stage, way, way.name().toLowerCase(Locale.ROOT));
        }
    }

    /** Each way has its own cluster and process, so that its first burst meets a JVM that has only just started. */
    private static void burst(Stage stage, Way way, String name) throws Exception {
        try (var local = LocalCluster.start(stage.dir.resolve(name), new ClusterOptions());
                Jvm trimtab = stage.run(
                                name,
                                "",
                                List.of(
                                        "--kubeconfig",
                                        local.plane().trimtabKubeconfig().toString(),
                                        "--data-dir",
                                        stage.dir.resolve(name + "-data").toString()))
                        .awaitReady()) {
            local.kubelets().reportEvery(Duration.ofSeconds(10));
            if (way == Way.EXTENDER) {
                local.plane().startSchedulerWithExtender(trimtab.url() + "/extender");
            }
            // A smaller scale tries fewer variants, since the burst has only one size.
            for (boolean twoWaves : List.of(false, true).subList(0, stage.scaled(2))) {
                for (boolean fingerprints : List.of(true, false).subList(0, stage.scaled(2))) {
                    local.kubelets().fingerprints(fingerprints);
                    String what = "%s, %s fingerprints, %s"
                            .formatted(name, fingerprints ? "with" : "no", twoWaves ? "two waves" : "at once");
                    measure(what, way, twoWaves, local, trimtab, stage.report);
                }
            }
        }
    }

    /** The clock runs from the first pod's creation, and stops for the report between two waves. */
    private static void measure(String what, Way way, boolean twoWaves, LocalCluster local, Jvm trimtab, Report report)
            throws Exception {
        try (var burst = new Burst(local.cluster(), way)) {
            burst.addNodes(20)
                    .awaitReports(call -> new String(
                            trimtab.request("/extender/prioritize", call.getBytes(StandardCharsets.UTF_8)),
                            StandardCharsets.UTF_8));
            int first = twoWaves ? Burst.FIRST_WAVE : 0;
            Duration taken = Duration.ZERO;
            Duration cpuBefore = trimtab.cpu();
            if (twoWaves) {
                taken = untilRunning(local, burst, first, first);
                local.kubelets().publishReports();
            }
            taken = taken.plus(untilRunning(local, burst, Burst.PODS - first, Burst.FITTING - first));
            Duration cpu = trimtab.cpu().minus(cpuBefore);
            Waits.until("every pod has its verdict", Duration.ofMinutes(1), () -> {
                Burst.Counts counts = burst.counts();
                return counts.running() + counts.rejected() + counts.waiting() == Burst.PODS;
            });
            report.atMost(what + ": 80 pods running", Report.seconds(taken), way == Way.EXTENDER ? 1.5 : 5, "s");
            report.note("  Trimtab's CPU meanwhile", Report.seconds(cpu), "s");
            report.atMost("  rejected by a kubelet", (double) burst.counts().rejected(), 0, "");
        }
    }

    private static Duration untilRunning(LocalCluster local, Burst burst, int sent, int more) throws Exception {
        KubeRequest pods = local.cluster().kube().in(ApiResource.PODS, burst.namespaceName());
        var started = new HashSet<String>();
        var reached = new CompletableFuture<Long>();
        try (Watch watch =
                pods.fieldSelector("status.phase=Running").watch(pods.version()).open()) {
            new Thread(
                            () -> watch.run((event, parser) -> {
                                if (event == Watch.Event.ADDED
                                        && started.add(new PodView(KubeJson.read(parser)).name())
                                        && started.size() == more) {
                                    reached.complete(System.nanoTime());
                                }
                            }),
                            "watch-burst")
                    .start();
            long start = System.nanoTime();
            burst.send(sent);
            return Duration.ofNanos(reached.get(3, TimeUnit.MINUTES) - start);
        }
    }
}
