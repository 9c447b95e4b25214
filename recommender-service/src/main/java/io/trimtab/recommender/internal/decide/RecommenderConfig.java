package io.trimtab.recommender.internal.decide;

import static io.trimtab.common.internal.usage.RecommenderScope.setting;

import io.trimtab.common.internal.usage.RecommenderScope;
import io.trimtab.common.settings.Setting;
import io.trimtab.common.settings.Settings;
import io.trimtab.common.settings.Values;
import io.trimtab.recommender.internal.model.ModelSettings;
import io.trimtab.recommender.internal.model.VpaPolicies;
import io.trimtab.recommender.internal.prometheus.PrometheusSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The recommender's settings, read once. */
public record RecommenderConfig(
        Settings settings,
        RecommenderScope scope,
        VpaPolicies.Defaults defaults,
        Duration minHistory,
        Duration deleteAfter,
        boolean hasPrometheus) {
    public static final Setting<Duration> MIN_HISTORY = setting(
            "min-history",
            "3d",
            Values::duration,
            "A workload with a managed VPA is not lowered on less history than this.");
    private static final Setting<Duration> DELETE_AFTER = setting(
            "checkpoints-gc-interval",
            "10m",
            Values::duration,
            "How long a deleted VPA's history and checkpoints are kept, in case it is created again.");

    public static final List<Setting<?>> SETTINGS = Stream.of(
                    RecommenderScope.SETTINGS,
                    List.<Setting<?>>of(MIN_HISTORY, DELETE_AFTER),
                    ModelSettings.ALL,
                    PrometheusSettings.ALL)
            .flatMap(List::stream)
            .toList();

    private static final Duration HOUR = Duration.ofHours(1);

    public static RecommenderConfig from(Settings settings) {
        return new RecommenderConfig(
                settings,
                RecommenderScope.from(settings),
                VpaPolicies.Defaults.from(settings),
                settings.get(MIN_HISTORY),
                settings.get(DELETE_AFTER),
                !settings.get(PrometheusSettings.ADDRESS).isEmpty());
    }

    /** Whether the key's hourly turn has come between those times. */
    boolean isRefreshDue(String key, Instant since, Instant now) {
        return turnCame(key, HOUR, since, now);
    }

    /** So many polls, but no longer than an hour. */
    Duration polls(int count) {
        Duration time = scope.interval().multipliedBy(count);
        return time.compareTo(HOUR) < 0 ? time : HOUR;
    }

    /**
     * Whether the key's turn has come between those times. It comes once in each period, at a moment that its name
     * decides, so that periodic work is spread evenly however the VPAs were created.
     */
    static boolean turnCame(String key, Duration every, Instant since, Instant now) {
        long period = Math.max(1, every.toMillis());
        // Multiplied by the golden ratio, since names that differ little have hash codes that do too.
        long offset = Math.floorMod(key.hashCode() * 0x9E3779B97F4A7C15L, period);
        return (now.toEpochMilli() + offset) / period > (since.toEpochMilli() + offset) / period;
    }
}
