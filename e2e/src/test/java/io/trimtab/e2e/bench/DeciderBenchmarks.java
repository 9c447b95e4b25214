package io.trimtab.e2e.bench;

import io.trimtab.common.Text;
import io.trimtab.kube.KubeJson;
import io.trimtab.local.manifest.Manifests;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The deciding services at Kubernetes' limit. */
final class DeciderBenchmarks {
    private DeciderBenchmarks() {}

    static void replay(Stage stage) throws IOException {
        Rig rig = stage.rig();
        for (String service : Rig.DECIDERS) {
            Rig.Start start = rig.firstStart(service);
            stage.report.atMost(
                    service + ": cold replay, from its first HTTP answer to ready",
                    Report.seconds(start.catchingUp()),
                    6,
                    "s");
            stage.report.note(service + ": from the command to ready", Report.seconds(start.untilReady()), "s");
            stage.report.note(service + ": CPU for that", Report.seconds(start.cpu()), "s");
            stage.report.atMost(
                    service + ": its whole live heap, per pod", start.heap() / (double) rig.fleet.pods(), 1000, "B");
        }
    }

    static void extender(Stage stage) throws IOException {
        Rig rig = stage.rig();
        Jvm topology = rig.service("topology").awaitReady();
        var latencies = new ArrayList<Duration>();
        int calls = 1000;
        byte[] answer = {};
        for (int call = -calls; call < calls; call++) {
            byte[] request = filterRequest(rig.fleet, call + calls);
            long start = System.nanoTime();
            answer = topology.request("/extender/filter", request);
            if (call >= 0) {
                latencies.add(Duration.ofNanos(System.nanoTime() - start));
            }
        }
        int passed = KubeJson.MAPPER.readTree(answer).path("NodeNames").size();
        if (passed == 0) {
            throw new IllegalStateException("no node passed the filter: "
                    + new String(answer, 0, Math.min(answer.length, 300), StandardCharsets.UTF_8));
        }
        stage.report.note(
                "filter, %,d of %,d nodes passing: median".formatted(passed, rig.fleet.nodes()),
                Report.percentile(latencies, 50),
                "ms");
        stage.report.atMost(
                "p99 of %,d calls, after as many to warm up".formatted(calls),
                Report.percentile(latencies, 99),
                5,
                "ms");
    }

    static void sustained(Stage stage) throws IOException {
        Rig rig = stage.rig();
        Map<String, Jvm> services = rig.services();
        Duration length = stage.seconds(300);
        warmUp(stage, rig);
        Map<String, Long> heapBefore = each(services, Jvm::liveHeap);
        Map<String, Duration> cpuBefore = each(services, Jvm::cpu);
        var lags = new ArrayList<Double>();
        var churn = new Churn(rig, 0, rig.fleet.appPods(), true);
        double rate;
        try (churn) {
            while (churn.age().compareTo(length) < 0) {
                Stage.pause(length.dividedBy(60));
                lags.add(rig.server.backlog()
                        + Rig.DECIDERS.stream()
                                .mapToDouble(service -> services.get(service).metric("trimtab_lag_records"))
                                .sum());
            }
            rate = churn.made() / Report.seconds(churn.age());
        }
        List<Duration> latencies =
                churn.samples().stream().map(Churn.Sample::latency).toList();
        int fifth = Math.max(1, lags.size() / 5);
        double early = mean(lags.subList(0, fifth));
        stage.report.note("changes a second, for " + Text.duration(length), rate, "");
        stage.report.note(
                "change to action, of %,d: median".formatted(latencies.size()), Report.percentile(latencies, 50), "ms");
        stage.report.atMost("p99", Report.percentile(latencies, 99), 250, "ms");
        stage.report.atMost("changes that got no action", churn.unanswered(), 0, "");
        stage.report.note("mean lag in the first fifth", early, "records");
        stage.report.atMost(
                "in the last fifth (may be 100 ms of changes more)",
                mean(lags.subList(lags.size() - fifth, lags.size())),
                early + Churn.RATE / 10.0,
                "records");
        services.forEach((name, service) -> {
            stage.report.note(
                    name + ": CPU, of one core",
                    100 * Report.seconds(service.cpu().minus(cpuBefore.get(name))) / Report.seconds(length),
                    "%");
            stage.report.atMost(
                    name + ": live heap after, against before",
                    100.0 * service.liveHeap() / heapBefore.get(name),
                    110,
                    "%");
        });
    }

    static void warmUp(Stage stage, Rig rig) {
        var churn = new Churn(rig, 0, rig.fleet.appPods(), true);
        try (churn) {
            Stage.pause(stage.seconds(10));
        }
    }

    static <T> Map<String, T> each(Map<String, Jvm> services, Function<Jvm, T> measure) {
        var figures = new LinkedHashMap<String, T>();
        services.forEach((name, service) -> figures.put(name, measure.apply(service)));
        return figures;
    }

    /** Each for another pod, and for sizes in turn, as a scheduler would ask. */
    private static byte[] filterRequest(Fleet fleet, int number) {
        ObjectNode request = KubeJson.object();
        request.set(
                "Pod",
                Manifests.pod("crowded", "new-" + number)
                        .guaranteed("cpu=%d,memory=4Gi".formatted(2 + number % 8))
                        .set("/metadata/uid", "new-" + number)
                        .json());
        ArrayNode names = request.putArray("NodeNames");
        IntStream.range(0, fleet.nodes()).forEach(node -> names.add(Fleet.nodeName(node)));
        return KubeJson.MAPPER.writeValueAsBytes(request);
    }

    private static double mean(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }
}
