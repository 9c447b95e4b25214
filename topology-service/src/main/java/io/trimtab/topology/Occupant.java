package io.trimtab.topology;

import io.trimtab.common.action.Placed;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Pod;
import io.trimtab.common.view.Index;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A pod that is on a node, or on its way there.
 *
 * @param claimedAt when it was promised the node, while the pod itself does not show that yet
 */
record Occupant(Pod pod, @Nullable Instant claimedAt) {
    static final Index<Pod> BY_NODE = new Index<>(Kinds.POD, Occupant::nodeOf);

    /** The node that a pod is bound to or placed on. */
    static @Nullable String nodeOf(Pod pod) {
        return pod.nodeName() != null || !pod.scheduling().gates().isEmpty()
                ? pod.nodeName()
                : pod.annotations().get(Placed.ON);
    }

    /** Most changes to a pod are to its conditions, and leave its node's cells and totals as they were. */
    static boolean takesSameRoom(Pod before, Pod after) {
        return before.phase().equals(after.phase())
                && Objects.equals(before.nodeName(), after.nodeName())
                && Objects.equals(before.started(), after.started())
                && Objects.equals(before.scheduled(), after.scheduled())
                && before.containers().equals(after.containers())
                && before.initContainers().equals(after.initContainers())
                && before.scheduling().equals(after.scheduling())
                && before.labels().equals(after.labels())
                && before.annotations().equals(after.annotations());
    }

    /** In the order in which the kubelet admits them. */
    static List<Occupant> inOrder(Collection<Occupant> occupants) {
        record Ranked(Occupant occupant, boolean unbound, Instant arrival, String name) {}
        return occupants.stream()
                .map(each -> new Ranked(each, !each.isBound(), each.arrival(), each.pod.fullName()))
                .sorted(Comparator.comparing(Ranked::unbound)
                        .thenComparing(Ranked::arrival)
                        .thenComparing(Ranked::name))
                .map(Ranked::occupant)
                .toList();
    }

    boolean isBound() {
        return pod.nodeName() != null;
    }

    /** A hand-written pod with no time at all has been there for ever. */
    Instant arrival() {
        Instant placed = placedAt();
        Instant scheduled = pod.scheduled();
        return placed != null
                ? placed
                : scheduled != null ? scheduled : Objects.requireNonNullElse(pod.created(), Instant.EPOCH);
    }

    /** The API server's own times are cut to the second. */
    boolean mayHaveArrivedAfter(Instant time) {
        return !arrival().plusSeconds(placedAt() == null ? 1 : 0).isBefore(time);
    }

    private @Nullable Instant placedAt() {
        String annotated = pod.annotations().get(Placed.AT);
        if (claimedAt != null || annotated == null) {
            return claimedAt;
        }
        try {
            OffsetDateTime time = OffsetDateTime.parse(annotated);
            // Anyone may write an annotation, and a year past RFC 3339's would overflow a timer.
            return Math.abs(time.getYear()) > 9999 ? null : time.toInstant();
        } catch (DateTimeParseException notATime) {
            return null;
        }
    }
}
