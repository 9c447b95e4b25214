package io.trimtab.actuator.core;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call that did not succeed. The message names its verb and resource. */
public final class ClusterException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Problem {
        NOT_FOUND("NotFound"),
        CONFLICT("Conflict"),
        FORBIDDEN("Forbidden"),
        INVALID("Invalid"),
        POD_BUDGET("PodDisruptionBudget"),
        THROTTLED("Throttled"),
        /** No answer, or a server error: a write may have been applied all the same. */
        UNAVAILABLE("ApiUnavailable");

        private final String reason;

        Problem(String reason) {
            this.reason = reason;
        }

        String reason() {
            return reason;
        }
    }

    private final Problem problem;
    private final @Nullable Duration retryAfter;

    public ClusterException(Problem problem, String message) {
        this(problem, message, null);
    }

    public ClusterException(Problem problem, String message, @Nullable Duration retryAfter) {
        super(message);
        this.problem = problem;
        this.retryAfter = retryAfter;
    }

    public Problem problem() {
        return problem;
    }

    Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}
