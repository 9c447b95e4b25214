package io.trimtab.recommender.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.trimtab.common.Json;
import io.trimtab.common.internal.usage.Checkpoint;
import io.trimtab.common.settings.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The profile {@code upstream}. Where upstream's own results lie beside the project, all of them are compared. */
class UpstreamNumbersTest {
    private static final Path PARITY = Path.of("..", "..", "shared", "data", "usage", "parity");
    private static final long START = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final ContainerPolicy DEFAULTS = ContainerPolicy.of(Tuning.from(Settings.DEFAULTS));

    @Test
    void theBoundsNarrowAsHistoryGrows() {
        var history = new WorkloadHistory(container -> DEFAULTS);
        for (int minute = 0; minute <= 24 * 60; minute++) {
            history.add("app", "pod", START + minute * 60_000L, 500, 1 << 30, 1);
        }
        // 500m lies in the bucket that ends at 511m, and 511 + 15% is 587. A day gives a confidence of 1.
        assertThat(estimate(history, "cpu")).isEqualTo(new Estimate(585, 587, 1174));
    }

    @Test
    void aTargetBetweenTwoSteadyReplicasStaysUntilUsageMoves() {
        var history = new WorkloadHistory(container -> DEFAULTS);
        var targets = new ArrayList<Long>();
        for (int minute = 0; minute < 61; minute++) {
            int busy = minute < 60 ? 1 : 2;
            for (int pod = 0; pod < 10; pod++) {
                history.add("app", "pod" + pod, START + minute * 60_000L, pod < busy ? 2000 : 500, 1 << 30, 1);
            }
            targets.add(estimate(history, "cpu").target());
        }

        assertThat(targets.subList(0, 60)).containsOnly(targets.get(0));
        assertThat(targets.get(60)).isGreaterThan(2000);
    }

    @Test
    void oldUsageFadesOverMoreHalfLivesThanADoubleHolds() {
        var history = new WorkloadHistory(container -> DEFAULTS);
        for (int day = 0; day < 1200; day++) {
            history.add("app", "pod", START + day * 24L * HOUR, day < 1190 ? 4000 : 500, 1 << 30, 1);
        }
        assertThat(estimate(history, "cpu").target()).isEqualTo(587);
    }

    @Test
    void aNewHalfLifeKeepsWhatTheHistoryIsWorth() {
        var history = new WorkloadHistory(container -> DEFAULTS);
        for (int hour = 0; hour < 30 * 24; hour++) {
            history.add("app", "pod", START + hour * HOUR, 500, 1 << 30, 1);
        }
        var shorter = ContainerPolicy.of(Tuning.from(Settings.DEFAULTS.with(ModelSettings.CPU_HALF_LIFE, "6h")));

        history.retune(container -> shorter);
        history.add("app", "pod", START + 30 * 24 * HOUR, 10, 1 << 30, 1);

        assertThat(estimate(history, "cpu").target()).isEqualTo(587);
    }

    @Test
    void givesUpstreamsResultsAndCheckpoints() throws IOException {
        assumeTrue(Files.isDirectory(PARITY), "upstream's results are not beside the project");
        Map<String, List<String[]>> traces;
        try (var in = new BufferedReader(new InputStreamReader(
                new GZIPInputStream(Files.newInputStream(PARITY.resolve("traces.csv.gz"))), StandardCharsets.UTF_8))) {
            traces = in.lines().skip(1).map(line -> line.split(",", -1)).collect(Collectors.groupingBy(row -> row[0]));
        }
        // Upstream loses a day's peak after a first sample of zero. That is not copied.
        traces.remove("zero-first");
        for (String line : Files.readAllLines(PARITY.resolve("expected-default.csv"))) {
            String[] row = line.split(",", -1);
            if (traces.containsKey(row[0])) {
                WorkloadHistory history = replay(traces.get(row[0]), Long.parseLong(row[1]));
                assertThat("%s,%s,%s,%s".formatted(row[0], row[1], csv(history, "cpu"), csv(history, "memory")))
                        .isEqualTo(line);
            }
        }
        JsonNode checkpoints = Json.MAPPER.readTree(PARITY.resolve("checkpoints-default.json"));
        traces.forEach((name, rows) -> {
            Checkpoint theirs = Json.MAPPER.treeToValue(checkpoints.get(name), Checkpoint.class);
            var loaded = new WorkloadHistory(container -> DEFAULTS);
            loaded.restore("app", theirs, null);
            assertThat(loaded.containers().get("app").checkpoint(theirs.lastUpdateTime()))
                    .as(name)
                    .isEqualTo(theirs);
            assertThat(replay(rows, Long.MAX_VALUE).containers().get("app").checkpoint(theirs.lastUpdateTime()))
                    .as(name)
                    .usingRecursiveComparison()
                    .withEqualsForType((ours, other) -> Math.abs(ours - other) <= 1e-9 * other, Double.class)
                    .isEqualTo(theirs);
        });
    }

    private static WorkloadHistory replay(List<String[]> rows, long before) {
        var history = new WorkloadHistory(container -> DEFAULTS);
        rows.stream()
                .filter(row -> Long.parseLong(row[1]) < before)
                .forEach(row -> history.add(
                        "app",
                        "pod",
                        START + Long.parseLong(row[1]) * 1000,
                        Long.parseLong(row[2]),
                        Long.parseLong(row[3]),
                        1));
        return history;
    }

    private static String csv(WorkloadHistory history, String resource) {
        Estimate estimate = estimate(history, resource);
        return estimate.lower() + "," + estimate.target() + "," + estimate.upper();
    }

    private static Estimate estimate(WorkloadHistory history, String resource) {
        return history.recommend(START, WorkloadHistory.Floors.NONE)
                .get("app")
                .get(resource)
                .estimate();
    }
}
