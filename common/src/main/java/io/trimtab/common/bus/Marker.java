package io.trimtab.common.bus;

import io.trimtab.common.model.Kind;
import io.trimtab.common.model.Stored;
import java.time.Instant;
import java.util.Map;

/**
 * The watcher's word that, at this offset, a partition held exactly these records and the watches behind them were alive.
 *
 * @param shards the number of shards that the watcher routes by
 * @param unsynced the kinds, by name, that it cannot vouch for, each with the cause
 */
public record Marker(Instant at, int shards, int count, long checksum, Map<String, String> unsynced) implements Stored {
    public static final Kind<Marker> KIND = new Kind<>("Marker", Marker.class);

    @Override
    public String id() {
        return "sync";
    }

    public Message toMessage(Partition partition) {
        return Message.of(partition.topic(), KIND, Shards.key(partition.number()), this);
    }
}
