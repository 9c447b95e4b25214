package io.trimtab.sizing.internal.size;

import io.trimtab.common.action.Hold;
import io.trimtab.common.model.Condition;
import io.trimtab.common.model.Pod;
import io.trimtab.sizing.internal.vpa.HoldReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A resize that the kubelet has not finished.
 *
 * @param state what the kubelet says of it
 * @param error whether the kubelet accepted the size and then could not apply it
 * @param failsAfter null if it never fails by waiting, as with a condition that has no time
 */
public record ResizeStatus(
        String state,
        boolean infeasible,
        boolean error,
        @Nullable Instant failsAfter) {
    private static final Duration LONGEST_DEFERRAL = Duration.ofMinutes(5);
    private static final Duration LONGEST_PROGRESS = Duration.ofHours(1);

    private static final ResizeStatus NOT_SEEN_YET =
            new ResizeStatus("waiting for the kubelet to see it", false, false, null);

    /** Null for a pod that is not resizing. */
    public static @Nullable ResizeStatus of(Pod pod) {
        Condition pending = pod.resizePending();
        Condition progress = pod.resizeInProgress();
        if (pending == null && progress == null) {
            return null;
        }
        if (pending != null && !isOutdated(pending)) {
            return "Deferred".equals(pending.reason())
                    ? waiting("Deferred", pending, LONGEST_DEFERRAL)
                    : failed(pending, "Infeasible".equals(pending.reason()));
        }
        if (progress == null || isOutdated(progress)) {
            boolean settled = pod.containers().stream()
                    .allMatch(container -> container.spec().equals(container.actual()));
            return settled ? null : NOT_SEEN_YET;
        }
        return progress.reason() == null && progress.message() == null
                ? waiting("in progress", progress, LONGEST_PROGRESS)
                : failed(progress, false);
    }

    public boolean hasFailed(Instant now) {
        return failsAfter != null && now.isAfter(failsAfter);
    }

    /** For a pod that would be evicted if its resize had failed. */
    public Hold awaited(Pod pod) {
        return HoldReason.RESIZE_IN_FLIGHT
                .on(pod, describe() + (failsAfter == null ? "" : ", and counts as failed after " + failsAfter))
                .lasting(failsAfter);
    }

    public String describe() {
        return "its resize is " + state;
    }

    /** Whether the kubelet's condition speaks of the size that the spec has now. */
    public boolean isCurrent() {
        return !equals(NOT_SEEN_YET);
    }

    /** Whether the kubelet has said that its static CPU or memory policy allows this pod no resize at all. */
    public boolean isRuledOutByPolicy() {
        return infeasible && state.toLowerCase(Locale.ROOT).contains("static policy");
    }

    private static boolean isOutdated(Condition condition) {
        return Condition.OUTDATED.equals(condition.reason());
    }

    private static ResizeStatus waiting(String state, Condition condition, Duration longest) {
        Instant since = condition.since();
        return since == null
                ? new ResizeStatus(state, false, false, null)
                : new ResizeStatus(state + " since " + since, false, false, since.plus(longest));
    }

    private static ResizeStatus failed(Condition condition, boolean infeasible) {
        String details = Stream.of(infeasible ? null : condition.reason(), condition.message())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(": "));
        return new ResizeStatus(
                (infeasible ? "Infeasible" : "failing") + (details.isEmpty() ? "" : " (" + details + ")"),
                infeasible,
                "Error".equals(condition.reason()),
                Instant.MIN);
    }
}
