package io.trimtab.cli.internal.report;

import static java.util.Objects.requireNonNull;

import io.trimtab.cli.frame.ConfigOptions;
import io.trimtab.cli.frame.Exit;
import io.trimtab.cli.frame.OutputOptions;
import io.trimtab.cli.frame.SnapshotOptions;
import io.trimtab.cli.internal.snapshot.ClusterSnapshot;
import io.trimtab.cli.internal.snapshot.NamespaceOptions;
import io.trimtab.cli.internal.usage.RecommendOptions;
import io.trimtab.common.BadInputException;
import io.trimtab.common.Text;
import io.trimtab.common.action.Hold;
import io.trimtab.common.decide.Snapshot;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Workload;
import io.trimtab.common.settings.Settings;
import io.trimtab.common.view.View;
import io.trimtab.recommender.internal.decide.RecommenderConfig;
import io.trimtab.recommender.internal.prometheus.PrometheusSettings;
import io.trimtab.sizing.internal.SizingConfig;
import io.trimtab.sizing.internal.report.Prices;
import io.trimtab.sizing.internal.report.SavingsEstimator;
import io.trimtab.sizing.internal.report.WorkloadSavings;
import io.trimtab.sizing.internal.settings.UpdaterSettings;
import io.trimtab.updater.UpdaterService;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code trimtab report}. */
@Command(
        name = "report",
        description = "Shows what rightsizing would save, and the risks. Only reads, and needs nothing installed.")
public final class ReportCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    private SnapshotOptions snapshot = new SnapshotOptions();

    @Mixin
    private NamespaceOptions scope = new NamespaceOptions();

    @Mixin
    private RecommendOptions usage = new RecommendOptions();

    @Option(
            names = "--by",
            paramLabel = "namespace|label=KEY",
            order = 60,
            description =
                    "How to group workloads; by namespace unless given. A label is read from the pod, then the workload, then the Namespace.")
    private String by = "namespace";

    @Option(names = "--cpu-price", paramLabel = "AMOUNT", order = 61, description = "What one core costs for an hour.")
    private @Nullable String cpuPrice;

    @Option(
            names = "--memory-price",
            paramLabel = "AMOUNT",
            order = 62,
            description = "What one GiB costs for an hour.")
    private @Nullable String memoryPrice;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "text|json|csv|html",
            order = 80,
            description = "The form of the result; text unless given.")
    private String format = "text";

    @Mixin
    private ConfigOptions config = new ConfigOptions();

    @Override
    public Integer call() {
        if (!List.of("text", "json", "csv", "html").contains(format)) {
            throw new BadInputException("-o: \"%s\" is not text, json, csv or html.".formatted(format));
        }
        Grouping grouping = Grouping.parse(by);
        Prices prices = cpuPrice == null && memoryPrice == null
                ? null
                : new Prices(price("--cpu-price", cpuPrice), price("--memory-price", memoryPrice));
        usage.addTo(config.settings());
        Instant now = snapshot.now();
        ClusterSnapshot cluster = snapshot.load(config, scope.namespace());
        cluster.require(List.of(Kinds.POD, Kinds.WORKLOAD, Kinds.VPA));

        Settings settings = usage.addTo(cluster.settings());
        var estimator = new SavingsEstimator(
                SizingConfig.from(settings), cluster.store(), updaterHolds(settings, cluster.store(), now), now);
        List<WorkloadSavings> workloads = inScope(cluster, estimator.workloads(Map.of()));
        Duration history = null;
        if (usage.hasPrometheus()) {
            history = settings.get(PrometheusSettings.LENGTH);
            workloads = inScope(cluster, estimator.workloads(fromHistory(settings, cluster.store(), workloads, now)));
        }
        print(new Report(workloads, grouping, prices, history, now));
        return Exit.DONE;
    }

    /**
     * With no least age for an update and no tolerance, so that every pod shows the holds that it will meet, such as a quota
     * that has room for the first few only.
     */
    private static List<Hold> updaterHolds(Settings settings, View view, Instant now) {
        Settings allAtOnce =
                settings.with(UpdaterSettings.LIFETIME_THRESHOLD, "0").with(UpdaterSettings.EVICTION_TOLERANCE, "1");
        return new Snapshot(view).plan(UpdaterService.from(allAtOnce), now).holds();
    }

    private Map<String, SavingsEstimator.FromHistory> fromHistory(
            Settings settings, View view, List<WorkloadSavings> rows, Instant now) {
        List<Workload> lacking = rows.stream()
                .filter(row -> row.state() == WorkloadSavings.State.NO_DATA)
                .map(row -> view.get(Kinds.WORKLOAD, Workload.id(row.namespace(), row.kind(), row.name())))
                .filter(Objects::nonNull)
                .toList();
        var found = usage.recommend(settings, view, lacking, now);
        found.problems()
                .forEach(problem -> requireNonNull(spec).commandLine().getErr().println(Text.printable(problem)));
        Duration enough = settings.get(RecommenderConfig.MIN_HISTORY);
        var history = new HashMap<String, SavingsEstimator.FromHistory>();
        found.workloads()
                .forEach((id, recommended) -> history.put(
                        id,
                        new SavingsEstimator.FromHistory(
                                recommended.containers(), recommended.history().compareTo(enough) < 0)));
        return history;
    }

    private static List<WorkloadSavings> inScope(ClusterSnapshot cluster, List<WorkloadSavings> rows) {
        return rows.stream().filter(row -> cluster.covers(row.namespace())).toList();
    }

    private void print(Report report) {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        switch (format) {
            case "json" -> OutputOptions.printJson(out, new ReportData(report).json());
            case "csv" -> new ReportData(report).csv(out);
            case "html" -> new ReportPage(report).print(out);
            default -> new ReportText(report, out).print();
        }
    }

    private static BigDecimal price(String flag, @Nullable String text) {
        if (text != null && !text.matches("(\\d{1,12}(\\.\\d{0,18})?|\\.\\d{1,18})([eE]-?\\d)?")) {
            throw new BadInputException("%s: \"%s\" is not a price for one hour. Write a plain number, such as 0.031."
                    .formatted(flag, text));
        }
        return text == null ? BigDecimal.ZERO : new BigDecimal(text);
    }
}
