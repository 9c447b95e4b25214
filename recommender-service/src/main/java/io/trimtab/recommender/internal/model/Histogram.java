package io.trimtab.recommender.internal.model;

import io.trimtab.common.internal.usage.Checkpoint;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * Weights by bucket, which halve with age. Old weights are not touched: a newer sample weighs more instead. Only the range
 * of buckets in use takes memory. The arithmetic follows upstream's, so that its percentiles and checkpoints come out alike.
 */
final class Histogram {
    /** A bucket that weighs less counts as empty. */
    private static final double EPSILON = 0.0001;

    private static final int HALF_LIVES_BEFORE_RESCALING = 100;
    private static final int CHECKPOINT_SCALE = 10_000;

    /** Two sums that differ by a smaller share than this differ only by rounding. */
    private static final double TIE = 1e-9;
    /** Where Go counts time from, and so where upstream's reference times are aligned. */
    private static final long YEAR_ONE = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();

    /**
     * The stored form.
     *
     * @param shares of the total, for the buckets from {@code first} on
     */
    @SuppressWarnings("ArrayRecordComponent") // Boxed numbers would take five times the heap.
    record Saved(long halfLife, long reference, double total, int first, float[] shares) {}

    private long halfLife;
    /** A sample of this time has its nominal weight. */
    private long reference = YEAR_ONE;

    private double total;
    private int first;
    private double[] weights = {};
    private int lastSteady = -1;

    Histogram(long halfLife) {
        this.halfLife = halfLife;
    }

    Histogram(Saved saved) {
        halfLife = saved.halfLife();
        reference = saved.reference();
        total = saved.total();
        first = saved.first();
        weights = new double[saved.shares().length];
        Arrays.setAll(weights, i -> saved.shares()[i] * total);
    }

    /** Throws an {@link IllegalArgumentException} for a checkpoint that upstream refuses too. */
    Histogram(long halfLife, Checkpoint.Weights checkpoint, int buckets) {
        this(halfLife);
        if (!(checkpoint.totalWeight() >= 0) || Double.isInfinite(checkpoint.totalWeight())) {
            throw new IllegalArgumentException("its totalWeight is " + checkpoint.totalWeight());
        }
        double sum = 0;
        for (Map.Entry<Integer, Long> bucket : checkpoint.bucketWeights().entrySet()) {
            if (bucket.getKey() < 0 || bucket.getKey() >= buckets || bucket.getValue() < 0) {
                throw new IllegalArgumentException(
                        "it gives bucket %d the weight %d; buckets go from 0 to %d, and weights from 0"
                                .formatted(bucket.getKey(), bucket.getValue(), buckets - 1));
            }
            sum += bucket.getValue();
        }
        Instant written = checkpoint.referenceTimestamp();
        reference = written == null ? YEAR_ONE : written.toEpochMilli();
        if (sum > 0) {
            total = checkpoint.totalWeight();
            double unit = total / sum;
            checkpoint.bucketWeights().forEach((bucket, weight) -> grow(bucket, weight * unit));
        }
    }

    void add(int bucket, double weight, long time) {
        double decayed = weight * growth(time);
        grow(bucket, decayed);
        total += decayed;
    }

    void subtract(int bucket, double weight, long time) {
        double decayed = weight * growth(time);
        // What a restart leaves of a weight is rounded, so "nothing left" must be relative as well.
        double dust = Math.max(EPSILON, decayed * 1e-6);
        grow(bucket, -decayed);
        weights[bucket - first] = weights[bucket - first] < dust ? 0 : weights[bucket - first];
        total = total - decayed < dust ? 0 : total - decayed;
    }

    boolean isEmpty() {
        return lowest() > highest();
    }

    /** The first bucket at which the weights add up to that share of the total. Not for an empty histogram. */
    int percentile(double share) {
        int highest = highest();
        int bucket = lowest();
        double sum = weight(bucket);
        while (bucket < highest && sum < share * total) {
            sum += weight(++bucket);
        }
        return bucket;
    }

    /**
     * As {@link #percentile}, but a tie keeps the last answer. The 90th percentile of ten steady replicas lies exactly between
     * two of them, and rounding would choose anew after each poll.
     */
    int steadyPercentile(double share) {
        int bucket = percentile(share);
        if (bucket != lastSteady
                && percentile(share * (1 - TIE)) != lastSteady
                && percentile(share * (1 + TIE)) != lastSteady) {
            lastSteady = bucket;
        }
        return lastSteady;
    }

    int lowest() {
        int i = 0;
        while (i < weights.length && weights[i] < EPSILON) {
            i++;
        }
        return first + i;
    }

    int highest() {
        int i = weights.length - 1;
        while (i >= 0 && weights[i] < EPSILON) {
            i--;
        }
        return first + i;
    }

    double weight(int bucket) {
        return bucket < first || bucket >= first + weights.length ? 0 : weights[bucket - first];
    }

    double total() {
        return total;
    }

    /** The total, in units of what a sample of that time weighs. */
    double totalAt(long time) {
        return total == 0 ? 0 : total / Math.pow(2, (double) (time - reference) / halfLife);
    }

    long halfLife() {
        return halfLife;
    }

    /** From that time on, weights fade at another pace. What they are worth at that time stays. */
    void changeHalfLife(long changed, long time) {
        double worth = totalAt(time);
        halfLife = changed;
        reference = aligned(time);
        scale(total == 0 ? 0 : worth * growth(time) / total);
    }

    Histogram copy() {
        var copy = new Histogram(halfLife);
        copy.reference = reference;
        copy.total = total;
        copy.first = first;
        copy.weights = weights.clone();
        return copy;
    }

    Saved save() {
        int lowest = lowest();
        var shares = new float[total == 0 ? 0 : Math.max(0, highest() - lowest + 1)];
        for (int i = 0; i < shares.length; i++) {
            shares[i] = (float) (weight(lowest + i) / total);
        }
        return new Saved(halfLife, reference, total, lowest, shares);
    }

    Checkpoint.Weights checkpoint() {
        double unit = CHECKPOINT_SCALE / Arrays.stream(weights).max().orElse(1);
        var rounded = new TreeMap<Integer, Long>();
        for (int bucket = lowest(), highest = highest(); bucket <= highest; bucket++) {
            long weight = Math.round(weight(bucket) * unit);
            if (weight > 0) {
                rounded.put(bucket, weight);
            }
        }
        return new Checkpoint.Weights(reference == YEAR_ONE ? null : Instant.ofEpochMilli(reference), rounded, total);
    }

    /** How much more a sample of that time weighs than one of the reference time, which moves before that overflows. */
    private double growth(long time) {
        if ((double) (time - reference) / halfLife > HALF_LIVES_BEFORE_RESCALING) {
            long moved = aligned(time);
            scale(Math.pow(2, (double) Math.round((double) (reference - moved) / halfLife)));
            reference = moved;
        }
        return Math.pow(2, (double) (time - reference) / halfLife);
    }

    private long aligned(long time) {
        return YEAR_ONE + (time - YEAR_ONE + halfLife / 2) / halfLife * halfLife;
    }

    private void scale(double factor) {
        total *= factor;
        for (int i = 0; i < weights.length; i++) {
            weights[i] *= factor;
        }
    }

    private void grow(int bucket, double weight) {
        if (weights.length == 0) {
            first = bucket;
        }
        if (bucket < first || bucket >= first + weights.length) {
            int start = Math.min(first, bucket);
            var wider = new double[Math.max(first + weights.length, bucket + 1) - start];
            System.arraycopy(weights, 0, wider, first - start, weights.length);
            first = start;
            weights = wider;
        }
        weights[bucket - first] += weight;
    }
}
