package io.trimtab.updater;

import java.util.Comparator;

/**
 * Why a pod needs an update, and how urgently.
 *
 * @param reason the action's reason code
 */
record Need(String reason, String message, boolean grows, double difference) {
    static final String QUICK_OOM = "QuickOom";
    static final String OUTSIDE_RANGE = "OutsideRecommendedRange";
    static final String DRIFTED = "Drifted";

    /** A pod that is too small may be failing, while one that is too large only costs money. */
    static final Comparator<Need> MOST_URGENT_FIRST = Comparator.comparing(Need::grows)
            .thenComparingDouble(Need::difference)
            .reversed();
}
