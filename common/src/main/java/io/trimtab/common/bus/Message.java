package io.trimtab.common.bus;

import io.trimtab.common.model.Kind;
import io.trimtab.common.model.Stored;
import org.jspecify.annotations.Nullable;

/** A record to publish. With no value it is a tombstone. */
public final class Message {
    private final Topic topic;
    private final RecordKey key;
    private final byte @Nullable [] value;

    public Message(Topic topic, RecordKey key, byte @Nullable [] value) {
        this.topic = topic;
        this.key = key;
        this.value = value;
    }

    public static Message of(Topic topic, Kind<?> kind, String route, Stored value) {
        return new Message(topic, new RecordKey(kind.name(), route, value.id()), Codec.encode(value));
    }

    public static Message tombstone(Topic topic, Kind<?> kind, String route, String id) {
        return new Message(topic, new RecordKey(kind.name(), route, id), null);
    }

    public Topic topic() {
        return topic;
    }

    public RecordKey key() {
        return key;
    }

    public byte @Nullable [] value() {
        return value;
    }

    public Partition partition(int shards) {
        return topic.partitionFor(key.route(), shards);
    }
}
