package io.trimtab.console.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How Trimtab itself is doing.
 *
 * @param notes what limits the console's own knowledge
 * @param budget null while no actuator reports it
 */
public record Overview(
        Instant at,
        List<Note> notes,
        @Nullable Pause pause,
        @Nullable Budget budget,
        List<Service> services,
        List<Breaker> breakers) {
    public static final String PATH = "/api/v1/status";

    public record Pause(String reason, @Nullable Instant until) {}

    /** Disruptions in the last minute. */
    public record Budget(long used, long limit) {}

    /**
     * A service, over all its replicas.
     *
     * @param state {@code ready}, {@code not-ready}, {@code not-running}, or {@code unknown} while the console cannot
     *     hear heartbeats
     */
    public record Service(
            String name, String state, @Nullable String problem, boolean dryRun, List<Replica> replicas) {}

    /**
     * One process of a service, as of its last heartbeat.
     *
     * @param state {@code ready}, {@code not-ready} or {@code silent}
     * @param role {@code leader} or {@code standby}, for the watcher
     */
    public record Replica(
            String instance,
            String state,
            @Nullable String role,
            @Nullable String problem,
            Instant heardAt,
            @Nullable Long lag,
            @Nullable Long markerAgeMillis,
            @Nullable Long shards) {}

    /** Health's two breakers for one agent, each {@code open}, {@code closed} or {@code unknown}. */
    public record Breaker(String agent, int watched, int down, String taint, String evict) {}
}
