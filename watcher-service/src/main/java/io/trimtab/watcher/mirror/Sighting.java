package io.trimtab.watcher.mirror;

import io.trimtab.common.bus.Codec;
import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Routing;
import io.trimtab.common.model.Kind;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Stored;
import io.trimtab.common.model.Unknown;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object as the watcher saw it.
 *
 * @param podNode the node that a pod is bound to
 * @param object null for a malformed one
 * @param problem what is malformed; else empty
 */
public record Sighting(
        Kind<?> kind,
        String id,
        @Nullable String podNode,
        @Nullable Stored object,
        String problem) {
    /** Below a broker's default limit, so that one huge object cannot stop the publishing of all others. */
    private static final int MOST_BYTES = 900_000;

    private static final int LONGEST_PROBLEM = 1000;

    public static Sighting of(Stored object) {
        return new Sighting(
                Kinds.of(object), object.id(), object instanceof Pod pod ? pod.nodeName() : null, object, "");
    }

    public static Sighting malformed(Kind<?> kind, String id, @Nullable String podNode, String problem) {
        return new Sighting(kind, id, podNode, null, problem.substring(0, Math.min(problem.length(), LONGEST_PROBLEM)));
    }

    public List<Message> records() {
        byte[] value = object == null ? Codec.encodeInvalid(problem) : Codec.encode(object);
        return messages(
                value.length <= MOST_BYTES
                        ? value
                        : Codec.encodeInvalid("its record would take %d bytes, and %d is the limit"
                                .formatted(value.length, MOST_BYTES)));
    }

    public List<Message> tombstones() {
        return messages(null);
    }

    /** For an object of any kind but Pod, of which only the id is left. */
    public static List<Message> tombstones(Kind<?> kind, String id) {
        return new Sighting(kind, id, null, null, "").tombstones();
    }

    /** What a reader's view holds for it. */
    public Stored inView() {
        if (object != null) {
            return object;
        }
        List<Routing.Address> addresses = Routing.of(kind, id, podNode);
        return new Unknown(kind.name(), addresses.get(0).key().route(), id, problem);
    }

    private List<Message> messages(byte @Nullable [] value) {
        var messages = new ArrayList<Message>(2);
        for (Routing.Address address : Routing.of(kind, id, podNode)) {
            messages.add(new Message(address.topic(), address.key(), value));
        }
        return messages;
    }
}
