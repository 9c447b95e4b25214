package io.trimtab.e2e.sim;

import io.trimtab.common.bus.Delivery;
import io.trimtab.common.bus.Digest;
import io.trimtab.common.bus.Marker;
import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Partition;
import io.trimtab.common.bus.RecordKey;
import io.trimtab.common.runtime.Feed;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Takes the marker check out of a replica, by giving it fresh markers that match whatever it has read. */
final class ForgedMarkers implements Feed {
    private final Feed real;
    private final int shards;
    private final Map<Partition, Digest> read = new TreeMap<>();

    ForgedMarkers(Feed real, int shards) {
        this.real = real;
        this.shards = shards;
    }

    boolean passes(Delivery delivery) {
        RecordKey key = RecordKey.parse(delivery.key());
        if (key.is(Marker.KIND)) {
            return false;
        }
        Optional.ofNullable(read.get(delivery.partition())).ifPresent(digest -> digest.put(key, delivery.value()));
        return true;
    }

    List<Delivery> fresh(Instant now) {
        return read.entrySet().stream()
                .map(entry -> {
                    Message marker =
                            entry.getValue().marker(now, shards, Map.of()).toMessage(entry.getKey());
                    return new Delivery(
                            entry.getKey(),
                            position(entry.getKey()),
                            now,
                            marker.key().text(),
                            marker.value());
                })
                .toList();
    }

    @Override
    public Map<Partition, Long> open(Set<Partition> partitions, Instant since) {
        partitions.stream()
                .filter(partition -> partition.topic().hasMarkers())
                .forEach(partition -> read.put(partition, new Digest()));
        return real.open(partitions, since);
    }

    @Override
    public Map<Partition, Long> ends(Set<Partition> partitions) {
        return real.ends(partitions);
    }

    @Override
    public void close(Set<Partition> partitions) {
        read.keySet().removeAll(partitions);
        real.close(partitions);
    }

    @Override
    public long position(Partition partition) {
        return real.position(partition);
    }
}
