package io.trimtab.local;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Polling for a condition, for code that cannot depend on a test library. */
public final class Waits {
    private static final long POLL_MILLIS = 50;

    private Waits() {}

    /** Whether the condition came true within the limit. */
    public static boolean within(Duration limit, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > limit.toNanos()) {
                return false;
            }
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted while waiting", e);
            }
        }
        return true;
    }

    /** Fails, naming what was waited for, if the limit passes. */
    public static void until(String what, Duration limit, BooleanSupplier condition) {
        if (!within(limit, condition)) {
            throw new IllegalStateException("Gave up after " + limit.toSeconds() + " s of waiting until " + what);
        }
    }
}
