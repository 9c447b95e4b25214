package io.trimtab.recommender.internal.model;

import io.trimtab.common.Json;
import io.trimtab.common.internal.usage.Checkpoint;
import io.trimtab.common.model.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * All that is remembered of one container name's usage, over all of a workload's pods. Its size is fixed, apart from one
 * {@link Replica} for each live pod. Upstream's histograms are kept under every profile, since checkpoints hold them.
 */
public final class ContainerHistory {
    private static final double CPU_SAMPLE_WEIGHT = 0.1;
    private static final long MINUTE = Duration.ofMinutes(1).toMillis();
    /** Keeps a record within Kafka's limit. The peaks of further replicas are saved as those of closed intervals. */
    private static final int MOST_REPLICAS_SAVED = 2000;

    /** The stored form. */
    public record Saved(
            long first,
            long last,
            long samples,
            Histogram.Saved cpu,
            Histogram.Saved peaks,
            List<Replica.Saved> replicas,
            @Nullable OomFloor floor,
            long killsKnownUntil,
            AdaptiveSizer.@Nullable Saved adaptive) {}

    /**
     * What a checkpoint's status has no field for.
     *
     * @param last as in the status that it was written with; upstream changes the status and leaves this behind
     * @param peaks with those of the open intervals
     */
    private record Supplement(
            long last,
            long samples,
            Checkpoint.Weights peaks,
            @Nullable OomFloor floor,
            long killsKnownUntil,
            AdaptiveSizer.@Nullable Saved adaptive) {}

    private final Map<String, Replica> replicas = new HashMap<>();
    private final Histogram cpu;
    private final Histogram peaks;
    private Tuning tuning;
    private long first;
    private long last;
    private long samples;
    private @Nullable OomFloor floor;
    /** Kills up to then came with a checkpoint, which does not say whose they were. */
    private long killsKnownUntil = Replica.NEVER;

    private @Nullable AdaptiveSizer adaptive;
    /** The newest sample's time when the last round ended. */
    private long roundEnd;

    private boolean peakRose;

    private ContainerHistory(Tuning tuning, Histogram cpu, Histogram peaks) {
        this.tuning = tuning;
        this.cpu = cpu;
        this.peaks = peaks;
    }

    static ContainerHistory empty(Tuning tuning) {
        var history = new ContainerHistory(
                tuning,
                new Histogram(tuning.cpu().halfLife()),
                new Histogram(tuning.memory().halfLife()));
        history.retune(tuning);
        return history;
    }

    static ContainerHistory of(Saved saved, Tuning tuning) {
        var history = new ContainerHistory(tuning, new Histogram(saved.cpu()), new Histogram(saved.peaks()));
        history.first = saved.first();
        history.last = saved.last();
        history.roundEnd = saved.last();
        history.samples = saved.samples();
        saved.replicas().forEach(replica -> history.replicas.put(replica.pod(), new Replica(replica)));
        history.floor = saved.floor();
        history.killsKnownUntil = saved.killsKnownUntil();
        history.adaptive = saved.adaptive() == null ? null : new AdaptiveSizer(saved.adaptive());
        history.retune(tuning);
        return history;
    }

    /** Throws an {@link IllegalArgumentException} that says what is wrong with the checkpoint. */
    static ContainerHistory of(Checkpoint checkpoint, @Nullable String annotation, Tuning tuning) {
        if (!Checkpoint.VERSION.equals(checkpoint.version())) {
            throw new IllegalArgumentException("its version is \"%s\", and only %s can be read"
                    .formatted(Objects.requireNonNullElse(checkpoint.version(), ""), Checkpoint.VERSION));
        }
        long last = millis(checkpoint.lastSampleStart());
        Supplement more = supplement(annotation, last, checkpoint.totalSamplesCount());
        var history = new ContainerHistory(
                tuning,
                histogram(tuning.cpu(), checkpoint.cpuHistogram()),
                histogram(tuning.memory(), more == null ? checkpoint.memoryHistogram() : more.peaks()));
        history.first = Math.min(last, millis(checkpoint.firstSampleStart()));
        history.last = last;
        history.roundEnd = last;
        history.samples = Math.max(0, checkpoint.totalSamplesCount());
        if (more != null) {
            history.floor = more.floor();
            history.killsKnownUntil = more.killsKnownUntil();
            history.adaptive = more.adaptive() == null ? null : new AdaptiveSizer(more.adaptive());
        }
        history.retune(tuning);
        return history;
    }

    /** Answers whether the sample was new. */
    boolean add(String pod, long time, long millicores, long bytes, int minutes) {
        Replica replica = replicas.computeIfAbsent(pod, unseen -> new Replica());
        if (time < replica.sampled()) {
            return false;
        }
        boolean isNew = time > replica.sampled();
        // A peak of 0 would mean that no interval is open.
        peakRose |= replica.measure(
                time, Math.max(1, Math.min(bytes, Buckets.LARGEST)), tuning.aggregationInterval(), peaks);
        if (isNew) {
            cpu.add(Buckets.CPU.of(millicores), CPU_SAMPLE_WEIGHT * minutes, time);
            roundEnd = samples == 0 ? time : roundEnd;
            first = samples == 0 ? time : Math.min(first, time);
            last = samples == 0 ? time : Math.max(last, time);
            samples += minutes;
        }
        if (isNew && adaptive != null) {
            adaptive.addCpu(millicores, minutes);
            adaptive.addMemory(bytes);
        }
        return isNew;
    }

    /** Answers whether the kill was new, and recent enough to count. */
    boolean add(OomKill kill, long now) {
        Replica replica = replicas.computeIfAbsent(kill.pod(), unseen -> new Replica());
        if (kill.time() <= Math.max(replica.killed(), killsKnownUntil)
                || kill.time() + tuning.aggregationInterval() <= now) {
            return false;
        }
        floor = OomFloor.after(floor, kill, replica.peak(), tuning);
        replica.kill(kill.time(), floor.bytes(), tuning.aggregationInterval(), peaks);
        if (adaptive != null) {
            adaptive.addMemory(floor.bytes());
        }
        return true;
    }

    void endRound(long minCpu, long minMemory) {
        if (adaptive != null) {
            adaptive.advance(last - roundEnd, minCpu, minMemory);
        }
        roundEnd = last;
    }

    /** Whether the histogram of peaks has changed since the last call. */
    public boolean takePeakRose() {
        boolean rose = peakRose;
        peakRose = false;
        return rose;
    }

    /** The peaks of the others stay in the histogram. */
    void keepReplicas(Predicate<String> isLive) {
        replicas.keySet().removeIf(isLive.negate());
    }

    void retune(Tuning changed) {
        tuning = changed;
        if (cpu.halfLife() != changed.cpu().halfLife()) {
            cpu.changeHalfLife(changed.cpu().halfLife(), last);
        }
        if (peaks.halfLife() != changed.memory().halfLife()) {
            peaks.changeHalfLife(changed.memory().halfLife(), last);
            replicas.values().forEach(Replica::closeInterval);
        }
        if (changed.profile() == Profile.UPSTREAM) {
            adaptive = null;
        } else if (adaptive == null || adaptive.profile() != changed.profile()) {
            adaptive = new AdaptiveSizer(changed.profile());
            if (!cpu.isEmpty()) {
                adaptive.startFrom(cpu, cpu.totalAt(last) / CPU_SAMPLE_WEIGHT, peaks, covered());
            }
        }
    }

    /** Before the margin. */
    Estimate cpu() {
        return adaptive != null ? adaptive.cpu() : percentiles(Buckets.CPU, cpu, tuning.cpu());
    }

    /** Before the margin. */
    Estimate memory() {
        return adaptive != null ? adaptive.memory() : percentiles(Buckets.MEMORY, peaks, tuning.memory());
    }

    /** The history's length in such intervals, by its span or by a sample a minute, whichever is less. */
    double confidence(long interval) {
        return Math.min((double) (last - first) / interval, samples / ((double) interval / MINUTE));
    }

    long oomFloor(long now) {
        return floor != null && floor.standsAt(now) ? floor.bytes() : 0;
    }

    /** Upstream's checkpoint has no memory on its first day, and a container that is killed as it starts has no CPU. */
    boolean knows(String resource) {
        return !(resource.equals(Resources.CPU) ? cpu : peaks).isEmpty();
    }

    public Tuning tuning() {
        return tuning;
    }

    public long samples() {
        return samples;
    }

    public Instant first() {
        return Instant.ofEpochMilli(first);
    }

    public Instant last() {
        return Instant.ofEpochMilli(last);
    }

    public Duration span() {
        return Duration.ofMillis(last - first);
    }

    public Saved save() {
        return new Saved(
                first,
                last,
                samples,
                cpu.save(),
                peaks.save(),
                replicas.entrySet().stream()
                        .limit(MOST_REPLICAS_SAVED)
                        .map(replica -> replica.getValue().save(replica.getKey()))
                        .toList(),
                floor,
                killsKnownUntil,
                adaptive == null ? null : adaptive.save());
    }

    /** Without the open peaks, as upstream writes it: on loading, it counts each live container's peak anew. */
    public Checkpoint checkpoint(Instant now) {
        Histogram closed = peaks.copy();
        replicas.values().forEach(replica -> replica.withdraw(closed));
        return new Checkpoint(
                Checkpoint.VERSION,
                seconds(now.toEpochMilli()),
                samples == 0 ? null : seconds(first),
                samples == 0 ? null : seconds(last),
                samples,
                cpu.checkpoint(),
                closed.checkpoint());
    }

    /** The value of {@link Checkpoint#ANNOTATION}. */
    public String checkpointAnnotation() {
        long killed = replicas.values().stream().mapToLong(Replica::killed).reduce(killsKnownUntil, Math::max);
        return Json.MAPPER.writeValueAsString(new Supplement(
                millis(seconds(last)),
                samples,
                peaks.checkpoint(),
                floor,
                killed,
                adaptive == null ? null : adaptive.save()));
    }

    private long covered() {
        return Math.min(last - first, samples * MINUTE);
    }

    private static Estimate percentiles(Buckets buckets, Histogram histogram, Tuning.Resource rule) {
        return new Estimate(
                buckets.percentile(histogram, rule.lowerPercentile()),
                histogram.isEmpty() ? 0 : buckets.end(histogram.steadyPercentile(rule.targetPercentile())),
                buckets.percentile(histogram, rule.upperPercentile()));
    }

    /** Null for one that is absent, damaged or stale. The status alone is a whole history, only a coarser one. */
    private static @Nullable Supplement supplement(@Nullable String annotation, long last, long samples) {
        try {
            Supplement more = annotation == null ? null : Json.MAPPER.readValue(annotation, Supplement.class);
            return more != null && more.last() == last && more.samples() == samples ? more : null;
        } catch (JacksonException damaged) {
            return null;
        }
    }

    private static Histogram histogram(Tuning.Resource rule, Checkpoint.@Nullable Weights weights) {
        return weights == null
                ? new Histogram(rule.halfLife())
                : new Histogram(rule.halfLife(), weights, Buckets.COUNT);
    }

    private static long millis(@Nullable Instant time) {
        return time == null ? 0 : time.toEpochMilli();
    }

    private static Instant seconds(long millis) {
        return Instant.ofEpochSecond(Math.floorDiv(millis, 1000));
    }
}
