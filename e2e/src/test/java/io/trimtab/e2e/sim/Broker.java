package io.trimtab.e2e.sim;

import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Partition;
import io.trimtab.common.bus.Topic;
import io.trimtab.testing.MemoryBus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** The topics, and what can befall them. */
final class Broker {
    private final Timeline time;
    private final Map<Partition, Long> truncatedAt = new HashMap<>();
    private final Map<Partition, Long> committed = new HashMap<>();
    private MemoryBus bus = new MemoryBus(2);
    private int layout;
    private int truncations;
    private int intentEpoch;

    Broker(Timeline time) {
        this.time = time;
    }

    MemoryBus bus() {
        return bus;
    }

    /** Changes when a topic is made anew or grows. */
    int layout() {
        return layout;
    }

    int truncations() {
        return truncations;
    }

    /** The first offset that the partition still has. */
    long start(Partition partition) {
        return truncatedAt.getOrDefault(partition, 0L);
    }

    /** The actuator's group's offsets. */
    Map<Partition, Long> committed() {
        return committed;
    }

    int fenceIntents() {
        return ++intentEpoch;
    }

    boolean isFenced(int epoch) {
        return epoch != intentEpoch;
    }

    void send(Message message) {
        bus.send(message, time.instant());
    }

    void wipe(List<Topic> topics) {
        topics.forEach(topic -> topic.partitions(bus.shards())
                .forEach(partition -> bus.log(partition).clear()));
        layout++;
    }

    void truncate(Partition partition, long before) {
        bus.log(partition).headMap(before).clear();
        truncatedAt.merge(partition, before, Math::max);
        truncations++;
    }

    /** Keeps each key's last record, unless that is a tombstone and they are due to go as well. */
    void compact(Partition partition, boolean tombstonesToo) {
        var seen = new HashSet<String>();
        bus.log(partition)
                .descendingMap()
                .values()
                .removeIf(record -> !seen.add(record.key()) || (tombstonesToo && record.value() == null));
    }

    /** Every sharded topic gets one more partition, and its records stay where they are. */
    void grow() {
        var grown = new MemoryBus(bus.shards() + 1);
        for (Topic topic : Topic.values()) {
            for (Partition partition : topic.partitions(bus.shards())) {
                long served = bus.log(partition)
                        .headMap(committed.getOrDefault(partition, 0L))
                        .size();
                committed.put(partition, served);
                bus.log(partition)
                        .values()
                        .forEach(record -> grown.append(partition, record.key(), record.value(), record.publishedAt()));
            }
        }
        bus = grown;
        truncatedAt.clear();
        layout++;
    }
}
