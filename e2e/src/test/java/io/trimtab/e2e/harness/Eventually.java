package io.trimtab.e2e.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits whose limits suit a busy machine. */
public final class Eventually {
    private static final Duration LIMIT = Duration.ofSeconds(90);

    private Eventually() {}

    /** Does not fail on another thread's exception, since servers and services share this JVM. */
    public static ConditionFactory await() {
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100));
    }

    public static void eventually(ThrowingRunnable assertion) {
        await().untilAsserted(assertion);
    }

    /** Fails as soon as the assertion does, at any look during the period. */
    public static void throughout(Duration period, Runnable assertion) {
        long start = System.nanoTime();
        await().atMost(LIMIT.plus(period)).until(() -> {
            assertion.run();
            return System.nanoTime() - start >= period.toNanos();
        });
    }
}
