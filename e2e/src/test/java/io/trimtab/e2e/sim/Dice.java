package io.trimtab.e2e.sim;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** Every choice of a run comes from one of these, and so from its seed. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    /** A stream of its own, so that how often one part rolls does not change what another gets. */
    Dice split() {
        return new Dice(random.nextLong());
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    Duration seconds(double least, double most) {
        return Duration.ofMillis(Math.round(1000 * random.nextDouble(least, most)));
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
