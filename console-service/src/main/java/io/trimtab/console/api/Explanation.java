package io.trimtab.console.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was decided for one object, what became of it, and why nothing else is being done.
 *
 * @param kind {@code pod}, {@code node} or {@code vpa}
 * @param state {@code present}, {@code gone}, {@code unreadable} or {@code unknown}
 * @param uid of the object that has the name now or, if none has, of the last that is on record
 * @param holds newest first
 * @param moreHolds how many further holds stand
 * @param timeline newest first
 * @param moreSteps how many older steps are kept
 */
public record Explanation(
        String kind,
        String name,
        Instant at,
        String state,
        @Nullable String uid,
        String summary,
        Map<String, String> details,
        List<Hold> holds,
        int moreHolds,
        List<Step> timeline,
        int moreSteps,
        List<Note> notes,
        List<Size> sizes,
        List<Cell> cells) {
    public static final String PATH = "/api/v1/explain/";

    /**
     * Why a service is leaving an object alone.
     *
     * @param until when it ends by itself, if it does
     */
    public record Hold(
            String service,
            Subject target,
            String reason,
            String message,
            Instant since,
            @Nullable Instant until) {}

    /**
     * An action and its latest outcome.
     *
     * @param times how often in a row the same action met the same outcome
     * @param firstAt the first of those times
     */
    public record Step(
            String id,
            String service,
            String type,
            Subject target,
            String reason,
            String message,
            String change,
            Outcome outcome,
            int times,
            Instant firstAt) {}

    /**
     * What the actuator made of an action.
     *
     * @param reactionMillis from the change or deadline that led to the action, to this outcome
     */
    public record Outcome(
            String result,
            String reason,
            String message,
            Instant at,
            @Nullable Instant retryAt,
            long reactionMillis) {}

    /** What some pods request for a container, against what their VPA recommends. */
    public record Size(
            String container,
            String resource,
            int pods,
            @Nullable Long request,
            @Nullable Long lowerBound,
            long target,
            @Nullable Long upperBound) {
        public boolean isInRange() {
            return request != null
                    && (lowerBound == null || request >= lowerBound)
                    && (upperBound == null || request <= upperBound);
        }
    }

    /** A NUMA cell, as the node's topology report has it. */
    public record Cell(int id, Map<String, Long> allocatable, Map<String, Long> free) {}
}
