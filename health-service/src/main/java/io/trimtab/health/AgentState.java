package io.trimtab.health;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How an agent is doing on one node.
 *
 * @param since when it went down; null while it is up or unknown
 * @param missing whether it has no pod there
 */
public record AgentState(String name, Phase phase, @Nullable Instant since, boolean missing) {

    public enum Phase {
        UP,
        GRACE,
        OVERDUE,
        /** No ready pod is seen, but one of the node's pods cannot be read. */
        UNKNOWN
    }

    public String reason() {
        return missing ? "AgentMissing" : "AgentNotReady";
    }

    String describe(String node) {
        return "%s has %s on %s since %s".formatted(name, missing ? "had no pod" : "not been ready", node, since);
    }
}
