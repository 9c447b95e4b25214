package io.trimtab.bench;

import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.trimtab.common.Json;
import io.trimtab.common.action.Command;
import io.trimtab.common.action.Order;
import io.trimtab.common.action.Outcome;
import io.trimtab.common.action.Verdict;
import io.trimtab.common.bus.Codec;
import io.trimtab.common.bus.Delivery;
import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Routing;
import io.trimtab.common.decide.Rules;
import io.trimtab.common.internal.usage.UsageBatch;
import io.trimtab.common.internal.usage.VpaCheckpoints;
import io.trimtab.common.internal.usage.VpaStatus;
import io.trimtab.common.model.Interner;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Stored;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.runtime.Engine;
import io.trimtab.common.runtime.Outbox;
import io.trimtab.common.settings.Settings;
import io.trimtab.kube.ApiResource;
import io.trimtab.recommender.internal.decide.RecommenderService;
import io.trimtab.testing.Rig;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The recommender on the real engine, in this process, with a clock that skips ahead and no Kafka client. The benchmark
 * plays the watcher and the actuator. CPU is that of the engine's thread, which decodes, decides and encodes.
 */
final class RecommenderBenchmark {
    /** Each is saved, so that many fill a chart and widen the histograms. */
    private static final int EARLY_POLLS = 70;

    private static final int MEASURED_POLLS = 10;

    private static final List<String> CONTAINERS = List.of("app", "proxy");

    private final Fleet fleet;
    private final List<String> names;
    private final Engine<Rules> engine;
    private final Random random = new Random(1);
    private Instant now = Rig.START;
    private long cpuNanos;
    private long writes;
    private long storedBytes;

    private RecommenderBenchmark(Fleet fleet, String profile) {
        this.fleet = fleet;
        names = IntStream.range(0, fleet.appPods())
                .mapToObj(pod -> fleet.pod(pod, 1).get("name"))
                .toList();
        Settings settings = Settings.of(Map.of(
                "trimtab.recommender.recommender-name", "default",
                "trimtab.recommender.profile", profile,
                "trimtab.safety.max-staleness", "1000h"));
        var rig = new Rig<>(RecommenderService.from(settings, new PrometheusRegistry()), settings, 1);
        var objects = new ArrayList<Stored>();
        var parts = new Interner();
        for (ApiResource kind :
                List.of(ApiResource.DEPLOYMENTS, ApiResource.REPLICA_SETS, ApiResource.VPAS, ApiResource.PODS)) {
            Fleet.Items items = fleet.of(kind);
            for (int i = 0; i < items.count(); i++) {
                objects.add(Fleet.project(items.json(i)).sharing(parts));
            }
        }
        engine = rig.put(objects).start(1).engine(0);
    }

    static void recommend(Stage stage) {
        for (String profile : List.of("upstream", "nimble")) {
            new RecommenderBenchmark(new Fleet(stage.scaled(5000), stage.scaled(155_000), 10, 10), profile)
                    .measure(stage.report, profile);
        }
    }

    private void measure(Report report, String profile) {
        int vpas = fleet.apps().size();
        long viewOnly = liveHeap();
        List.copyOf(engine.view().all(Kinds.VPA))
                .forEach(vpa ->
                        deliver(new VpaCheckpoints(vpa.id(), vpa.uid(), true, null, List.of(), now).toMessage()));
        for (int poll = 0; poll < EARLY_POLLS; poll++) {
            poll(Duration.ofMinutes(25));
        }
        cpuNanos = 0;
        writes = 0;
        storedBytes = 0;
        for (int poll = 0; poll < MEASURED_POLLS; poll++) {
            poll(Duration.ofMinutes(1));
        }
        report.atMost(
                "%s: CPU for a minute's usage of %,d pods".formatted(profile, fleet.appPods()),
                cpuNanos / 1e9 / MEASURED_POLLS,
                5,
                "s");
        report.atMost(
                profile + ": live heap for each VPA and container, beyond the view",
                (liveHeap() - viewOnly) / 1e3 / vpas / CONTAINERS.size(),
                8,
                "KB");
        report.note(
                profile + ": API writes a minute for 1,500 VPAs with noisy usage",
                1500.0 * writes / MEASURED_POLLS / vpas,
                "");
        report.note(
                profile + ": written to Kafka a minute for each VPA, before compression",
                (double) storedBytes / MEASURED_POLLS / vpas,
                "bytes");
    }

    private void poll(Duration later) {
        now = now.plus(later);
        var byNamespace = new TreeMap<String, List<UsageBatch.Sample>>();
        for (Fleet.App app : fleet.apps()) {
            for (int pod = app.firstPod(); pod < app.firstPod() + app.replicas(); pod++) {
                String name = names.get(pod);
                for (String container : CONTAINERS) {
                    byNamespace
                            .computeIfAbsent(app.namespace(), first -> new ArrayList<>())
                            .add(new UsageBatch.Sample(
                                    name,
                                    container,
                                    now.toEpochMilli(),
                                    (long) ((200 + app.firstPod() % 997) * Math.exp(0.4 * random.nextGaussian())),
                                    (long) (((500L + app.firstPod() % 991) << 20)
                                            * Math.exp(0.03 * random.nextGaussian()))));
                }
            }
        }
        byNamespace.forEach((namespace, samples) -> {
            samples.sort(Comparator.comparing(UsageBatch.Sample::pod));
            deliver(new UsageBatch(namespace, 0, 1, now, null, samples).toMessage());
        });
        do {
            Outbox outbox = timed(() -> engine.step(now));
            outbox.records().forEach(record -> storedBytes += record.value() == null ? 0 : record.value().length);
            outbox.orders().forEach(this::apply);
        } while (engine.nextDeadline(now).filter(due -> !due.isAfter(now)).isPresent());
    }

    private void apply(Order order) {
        writes++;
        storedBytes += timed(order::toMessage).value().length;
        if (order.action().command() instanceof Command.WriteVpaStatus write) {
            VpaStatus status = write.status();
            ObjectNode json = Json.MAPPER.valueToTree(engine.view().get(Kinds.VPA, order.key()));
            json.put("observedGeneration", status.generation())
                    .set("conditions", Json.MAPPER.valueToTree(status.conditions()));
            Vpa vpa = Json.MAPPER.treeToValue(json, Vpa.class).withRecommendations(status.recommendations());
            Routing.of(vpa).forEach(address -> deliver(new Message(address.topic(), address.key(), Codec.encode(vpa))));
        }
        deliver(new Outcome(order, new Verdict(Verdict.Result.APPLIED, "Done", "it is done", now)).toMessage());
    }

    private void deliver(Message message) {
        timed(() -> {
            engine.accept(
                    new Delivery(message.partition(1), 0, now, message.key().text(), message.value()), now);
            return message;
        });
    }

    private <T> T timed(Supplier<T> work) {
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        T result = work.get();
        cpuNanos += ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
        return result;
    }

    private static long liveHeap() {
        // The serial collector compacts fully only every fourth time.
        for (int i = 0; i < 4; i++) {
            System.gc();
        }
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
