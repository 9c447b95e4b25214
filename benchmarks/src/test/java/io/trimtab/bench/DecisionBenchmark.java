package io.trimtab.bench;

import io.trimtab.common.decide.Snapshot;
import io.trimtab.common.settings.Settings;
import io.trimtab.common.view.Store;
import io.trimtab.updater.UpdaterService;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The CPU that the updater's rules take for one VPA, as {@code plan} runs them. Each figure has a JVM of its own, which
 * uses only released classes, so that an earlier release's jars can take the place of these.
 */
final class DecisionBenchmark {
    private static final Instant NOW = Instant.parse("2026-01-01T06:00:00Z");
    private static final int ROUNDS = 150;

    /** They select every pod, and hold none. */
    private static final String POLICY = """
            {"apiVersion": "trimtab.io/v1alpha1", "kind": "ClusterTrimPolicy", "metadata": {"name": "careful"}, "spec": {
              "maxDecreasePercent": 25, "soak": "30m", "cooldown": "6h", "windows": [{"start": "01:00", "end": "23:00"}]}}""";

    private static final String QUOTA = """
            {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"namespace": "%s", "name": "compute"},
             "spec": {"hard": {"requests.cpu": "9000"}}, "status": {"hard": {"requests.cpu": "9000"}, "used": {"requests.cpu": "1000"}}}""";

    private static final String BUDGET = """
            {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"namespace": "%s", "name": "%2$s"},
             "spec": {"selector": {"matchLabels": {"app": "%2$s"}}}, "status": {"disruptionsAllowed": 2, "currentHealthy": 10, "desiredHealthy": 8}}""";

    private DecisionBenchmark() {}

    static void decide(Stage stage) {
        String own = System.getProperty("java.class.path");
        for (boolean resizing : List.of(false, true)) {
            String what = resizing ? "one pod to resize" : "nothing to do";
            double plain = inNewJvm(stage, own, resizing, false);
            double bound = inNewJvm(stage, own, resizing, true);
            stage.report.note(what + ": a decision", plain, "us");
            stage.report.atMost("  with a policy, a quota and a disruption budget", bound / plain, 1.25, "times");
            if (stage.baseline != null) {
                double before =
                        inNewJvm(stage, stage.baseline.resolve("lib/*") + File.pathSeparator + own, resizing, false);
                stage.report.note("  in the baseline", before, "us");
                stage.report.atMost("  without them, against the baseline", plain / before, 1.25, "times");
                stage.report.atMost("  with them, against the baseline", bound / before, 1.25, "times");
            }
        }
    }

    private static double inNewJvm(Stage stage, String classPath, boolean resizing, boolean bound) {
        return Double.parseDouble(Jvm.output(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                // Else the figure depends on how far the compiler has got beside the measured thread.
                "-Xbatch",
                "-cp",
                classPath,
                DecisionBenchmark.class.getName(),
                Integer.toString(stage.scaled(ROUNDS)),
                Boolean.toString(resizing),
                Boolean.toString(bound)));
    }

    /** Prints the microseconds for each VPA in the fastest round. */
    public static void main(String[] arguments) {
        boolean resizing = Boolean.parseBoolean(arguments[1]);
        var fleet = new Fleet(500, 15_000);
        fleet.apps().forEach(app -> fleet.starve(app.firstPod(), resizing));
        Store view = view(fleet, Boolean.parseBoolean(arguments[2]));
        var updater =
                UpdaterService.from(Settings.of(Map.of("trimtab.updater.use-admission-controller-status", "false")));
        long fastest = Long.MAX_VALUE;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            int actions = new Snapshot(view).plan(updater, NOW).actions().size();
            fastest = Math.min(fastest, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before);
            if (actions != (resizing ? fleet.apps().size() : 0)) {
                throw new IllegalStateException(
                        "%d actions for %d VPAs".formatted(actions, fleet.apps().size()));
            }
        }
        System.out.println(fastest / 1e3 / fleet.apps().size());
    }

    private static Store view(Fleet fleet, boolean bound) {
        var view = new Store();
        for (Fleet.Items items : fleet.all()) {
            for (int i = 0; i < items.count(); i++) {
                view.put(Fleet.project(items.json(i)));
            }
        }
        if (bound) {
            view.put(Fleet.project(POLICY));
            for (Fleet.App app : fleet.apps()) {
                view.put(Fleet.project(QUOTA.formatted(app.namespace())));
                view.put(Fleet.project(BUDGET.formatted(app.namespace(), app.name())));
            }
        }
        return view;
    }
}
