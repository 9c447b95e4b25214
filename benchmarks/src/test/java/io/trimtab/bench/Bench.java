package io.trimtab.bench;

import com.sun.management.OperatingSystemMXBean;
import io.trimtab.common.Text;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "bench",
        sortOptions = false,
        description = "Measures Trimtab, and prints each figure beside its target.")
public final class Bench implements Callable<Integer> {
    private interface Body {
        void run(Stage stage) throws Exception;
    }

    private record Benchmark(String name, String what, boolean onRealCluster, Body body) {}

    /** In the order that lets each reuse what those before it have set up. */
    private static final List<Benchmark> ALL = List.of(
            new Benchmark("loop", "recommender, webhook and updater in one `trimtab run`", true, LoopBenchmark::loop),
            new Benchmark("run", "one `trimtab run` on a real control plane", true, ClusterBenchmarks::run),
            new Benchmark("relabel", "an eviction while every node is relabelled", true, ClusterBenchmarks::relabel),
            new Benchmark("burst", "100 pods at once on 20 NUMA nodes", false, BurstBenchmark::burst),
            new Benchmark("evict", "evictions from a workload of 2,000 replicas", false, EvictionBenchmark::evict),
            new Benchmark("decide", "what policies and guards add to a decision", false, DecisionBenchmark::decide),
            new Benchmark("decode", "decoding and projecting pods", false, WatcherBenchmarks::decode),
            new Benchmark("plan", "`plan` on a dump of the largest cluster", false, PlanBenchmark::plan),
            new Benchmark("report", "`report` on 8 days in Prometheus", false, HistoryBenchmark::report),
            new Benchmark(
                    "recommend", "the recommender's CPU, heap and writes", false, RecommenderBenchmark::recommend),
            new Benchmark("watcher", "the watcher from cold, and restarted", false, WatcherBenchmarks::sync),
            new Benchmark("informer", "the watcher against a plain informer", false, WatcherBenchmarks::informer),
            new Benchmark("replay", "each decider from cold", false, DeciderBenchmarks::replay),
            new Benchmark("extender", "the scheduler extender's filter", false, DeciderBenchmarks::extender),
            new Benchmark("webhook", "the admission webhook at 200 calls a second", false, WebhookBenchmark::webhook),
            new Benchmark("filtered", "pods that pass the filter and never bind", false, DeciderBenchmarks::filtered),
            new Benchmark("sustained", "a steady stream of pod changes", false, DeciderBenchmarks::sustained),
            new Benchmark("heap", "each service's live heap, one at a time", false, ScalingBenchmarks::heap),
            new Benchmark(
                    "sizing", "all services under change, against their limits", false, ScalingBenchmarks::sizing),
            new Benchmark("growth", "from a tenth of the size to the whole", false, ScalingBenchmarks::growth),
            new Benchmark("usage", "the usage topic's size over many polls", false, UsageBenchmark::usage),
            new Benchmark("replicas", "1, 2 and 4 replicas of a sharded service", false, ScalingBenchmarks::replicas));

    @Parameters(paramLabel = "NAME", description = "Only these; all unless given.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--scale",
            paramLabel = "FRACTION",
            description = "Shrinks sizes and durations, to try a benchmark out. The targets hold for 1.")
    private double scale = 1;

    @Option(
            names = "--jfr",
            description = "Leave a flight recording of each process beside its log. It adds to CPU and memory.")
    private boolean record;

    @Option(names = "--trimtab", paramLabel = "FILE", description = "The command to measure; ./trimtab unless given.")
    private Path launcher = Path.of("trimtab");

    @Option(
            names = "--baseline",
            paramLabel = "DIR",
            description = "The unpacked package of a release, which `decide` compares with.")
    private Path baseline;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        var command = new CommandLine(new Bench());
        command.getCommandSpec()
                .usageMessage()
                .footer(ALL.stream()
                        .map(benchmark -> "  %-10s %s".formatted(benchmark.name(), benchmark.what()))
                        .toArray(String[]::new))
                .footerHeading("%nBenchmarks:%n");
        System.exit(command.execute(arguments));
    }

    /** A missed target is a result. Only a benchmark that could not finish makes the status 1. */
    @Override
    public Integer call() throws Exception {
        List<String> known = ALL.stream().map(Benchmark::name).toList();
        if (!known.containsAll(names) || scale < 0.01 || scale > 1) {
            System.err.printf("bench: give a scale from 0.01 to 1, and names from: %s%n", String.join(", ", known));
            return 2;
        }
        if (baseline != null && !Files.isDirectory(baseline.resolve("lib"))) {
            System.err.printf("bench: %s is not an unpacked package: it has no lib folder%n", baseline);
            return 2;
        }
        Path root = Path.of("target", "bench").toAbsolutePath();
        boolean finished = true;
        try (var stage = new Stage(root, launcher.toAbsolutePath(), baseline, scale, record)) {
            stage.report.line(machine());
            for (Benchmark benchmark : ALL) {
                if (names.isEmpty() || names.contains(benchmark.name())) {
                    finished &= run(benchmark, stage);
                }
            }
        }
        System.out.println("\nThese results and the processes' logs are in " + root);
        return finished ? 0 : 1;
    }

    private static boolean run(Benchmark benchmark, Stage stage) {
        if (!benchmark.onRealCluster()) {
            stage.stopCluster();
        }
        stage.report.heading(benchmark.name() + ": " + benchmark.what());
        long start = System.nanoTime();
        try {
            benchmark.body().run(stage);
            stage.report.line("  (took %s)".formatted(Text.duration(Duration.ofNanos(System.nanoTime() - start))));
            return true;
        } catch (Exception failure) {
            stage.report.line("  DID NOT FINISH: " + failure);
            return false;
        }
    }

    private String machine() {
        var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        return String.format(
                Locale.ROOT,
                "%d cores (%s), %d GiB, %s, Java %s; load average %.1f at the start; scale %s",
                system.getAvailableProcessors(),
                system.getArch(),
                system.getTotalMemorySize() >> 30,
                system.getName(),
                Runtime.version(),
                system.getSystemLoadAverage(),
                scale);
    }
}
