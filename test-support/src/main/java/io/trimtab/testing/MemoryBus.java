package io.trimtab.testing;

import static java.util.Objects.requireNonNull;

import io.trimtab.common.bus.Codec;
import io.trimtab.common.bus.Delivery;
import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Partition;
import io.trimtab.common.bus.RecordKey;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.bus.UnreadableException;
import io.trimtab.common.model.Kind;
import io.trimtab.common.model.Stored;
import io.trimtab.common.runtime.Feed;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Topics in memory, for tests of logic. Wiring is tested against real Kafka. */
public final class MemoryBus {
    private final int shards;
    private final Map<Partition, NavigableMap<Long, Delivery>> logs = new TreeMap<>();
    private final Map<Partition, Long> ends = new HashMap<>();

    public MemoryBus(int shards) {
        this.shards = shards;
    }

    public int shards() {
        return shards;
    }

    public void send(Message message, Instant now) {
        append(message.partition(shards), message.key().text(), message.value(), now);
    }

    public void append(Partition partition, @Nullable String key, byte @Nullable [] value, Instant now) {
        long offset = ends.merge(partition, 1L, Long::sum) - 1;
        log(partition).put(offset, new Delivery(partition, offset, now, key, value));
    }

    /** The partition's records by offset. Remove some to play compaction or loss. */
    public NavigableMap<Long, Delivery> log(Partition partition) {
        return logs.computeIfAbsent(partition, first -> new TreeMap<>());
    }

    public long end(Partition partition) {
        return ends.getOrDefault(partition, 0L);
    }

    /** What a compacted topic holds of one kind. */
    public <T extends Stored> List<T> latest(Topic topic, Kind<T> kind) {
        var values = new TreeMap<String, byte[]>();
        for (Partition partition : topic.partitions(shards)) {
            for (Delivery delivery : log(partition).values()) {
                RecordKey key = RecordKey.parse(delivery.key());
                if (key != null && key.is(kind)) {
                    values.compute(key.text() + " " + partition, (same, before) -> delivery.value());
                }
            }
        }
        return values.values().stream().map(value -> decode(kind, value)).toList();
    }

    public Reader reader() {
        return new Reader();
    }

    private static <T extends Stored> T decode(Kind<T> kind, byte[] value) {
        try {
            return Codec.decode(kind, value);
        } catch (UnreadableException unreadable) {
            throw new AssertionError(unreadable);
        }
    }

    public final class Reader implements Feed {
        private final SortedMap<Partition, Long> positions = new TreeMap<>();

        private Reader() {}

        @Override
        public Map<Partition, Long> open(Set<Partition> partitions, @Nullable Instant since) {
            var opened = new TreeMap<Partition, Long>();
            for (Partition partition : partitions) {
                positions.put(
                        partition,
                        log(partition).values().stream()
                                .filter(delivery ->
                                        since == null || !delivery.publishedAt().isBefore(since))
                                .findFirst()
                                .map(Delivery::offset)
                                .orElse(end(partition)));
                opened.put(partition, end(partition));
            }
            return opened;
        }

        @Override
        public Map<Partition, Long> ends(Set<Partition> partitions) {
            return partitions.stream().collect(Collectors.toMap(partition -> partition, MemoryBus.this::end));
        }

        @Override
        public void close(Set<Partition> partitions) {
            positions.keySet().removeAll(partitions);
        }

        @Override
        public long position(Partition partition) {
            return requireNonNull(positions.get(partition));
        }

        /** The open partitions that have something to read. */
        public List<Partition> behind() {
            return positions.keySet().stream()
                    .filter(partition -> position(partition) < end(partition))
                    .toList();
        }

        public List<Delivery> poll(Partition partition, int most) {
            List<Delivery> read = log(partition).tailMap(position(partition), true).values().stream()
                    .limit(most)
                    .toList();
            positions.put(
                    partition,
                    read.size() < most
                            ? end(partition)
                            : read.get(read.size() - 1).offset() + 1);
            return read;
        }
    }
}
