package io.trimtab.updater;

import io.trimtab.common.action.Hold;
import io.trimtab.common.model.Condition;
import io.trimtab.common.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A resize that the kubelet has not finished.
 *
 * @param state what the kubelet says of it
 * @param failsAfter null if it never fails by waiting, as with a condition that has no time
 */
record Resizing(String state, boolean infeasible, @Nullable Instant failsAfter) {
    private static final Duration LONGEST_DEFERRAL = Duration.ofMinutes(5);
    private static final Duration LONGEST_PROGRESS = Duration.ofHours(1);

    /** Null for a pod that is not resizing. */
    static @Nullable Resizing of(Pod pod) {
        Condition pending = pod.resizePending();
        if (pending != null) {
            return "Deferred".equals(pending.reason())
                    ? waiting("Deferred", pending, LONGEST_DEFERRAL)
                    : failed(pending, "Infeasible".equals(pending.reason()));
        }
        Condition progress = pod.resizeInProgress();
        if (progress == null) {
            return null;
        }
        return progress.reason() == null && progress.message() == null
                ? waiting("in progress", progress, LONGEST_PROGRESS)
                : failed(progress, false);
    }

    boolean hasFailed(Instant now) {
        return failsAfter != null && now.isAfter(failsAfter);
    }

    /** For a pod that would be evicted if its resize had failed. */
    Hold awaited(Pod pod) {
        return Reason.RESIZE_IN_FLIGHT
                .on(pod, describe() + (failsAfter == null ? "" : ", and counts as failed after " + failsAfter))
                .lasting(failsAfter);
    }

    String describe() {
        return "its resize is " + state;
    }

    private static Resizing waiting(String state, Condition condition, Duration longest) {
        Instant since = condition.since();
        return since == null
                ? new Resizing(state, false, null)
                : new Resizing(state + " since " + since, false, since.plus(longest));
    }

    private static Resizing failed(Condition condition, boolean infeasible) {
        String details = Stream.of(infeasible ? null : condition.reason(), condition.message())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(": "));
        return new Resizing(
                (infeasible ? "Infeasible" : "failing") + (details.isEmpty() ? "" : " (" + details + ")"),
                infeasible,
                Instant.MIN);
    }
}
