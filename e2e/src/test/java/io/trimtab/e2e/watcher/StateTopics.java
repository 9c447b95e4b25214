package io.trimtab.e2e.watcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.common.bus.Codec;
import io.trimtab.common.bus.Delivery;
import io.trimtab.common.bus.Digest;
import io.trimtab.common.bus.Marker;
import io.trimtab.common.bus.Partition;
import io.trimtab.common.bus.RecordKey;
import io.trimtab.common.bus.UnreadableException;
import io.trimtab.common.kafka.BusException;
import io.trimtab.common.kafka.KafkaFeed;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.kafka.TopicAdmin;
import io.trimtab.common.model.Kind;
import io.trimtab.common.model.Stored;
import io.trimtab.watcher.mirror.Mirror;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The state topics as a reader that has replayed them from their start finds them. */
final class StateTopics {
    private final Map<Partition, Digest> digests = new HashMap<>();
    private final Map<Partition, Marker> markers = new HashMap<>();
    private final Set<Partition> matching = new HashSet<>();
    private final Map<String, byte[]> live = new TreeMap<>();
    private final List<String> history = new ArrayList<>();
    private final List<Partition> partitions;

    private StateTopics(int shards) {
        partitions = Mirror.TOPICS.stream()
                .flatMap(topic -> topic.partitions(shards).stream())
                .toList();
    }

    static StateTopics read(KafkaSettings kafka) {
        try (var admin = new TopicAdmin(kafka);
                var feed = new KafkaFeed(kafka, admin, "test")) {
            var topics = new StateTopics(admin.layout().orElseThrow().shards());
            Map<Partition, Long> ends = feed.open(Set.copyOf(topics.partitions), null);
            while (ends.entrySet().stream().anyMatch(end -> feed.position(end.getKey()) < end.getValue())) {
                feed.poll(Duration.ofMillis(20)).forEach(topics::accept);
            }
            return topics;
        }
    }

    static void write(KafkaSettings kafka, Partition partition, String key, String value) {
        try (var producer = new KafkaProducer<String, byte[]>(kafka.producerProperties("test"))) {
            BusException.await(producer.send(new ProducerRecord<>(
                    kafka.name(partition.topic()), partition.number(), key, value.getBytes(StandardCharsets.UTF_8))));
        }
    }

    /** Each as {@code partition key}. */
    Set<String> keys() {
        return live.keySet();
    }

    /** Every record but the markers, as {@code +key} or, for a tombstone, {@code -key}. */
    List<String> history() {
        return history;
    }

    <T extends Stored> T get(Kind<T> kind, String id) throws UnreadableException {
        return Codec.decode(
                kind,
                live.entrySet().stream()
                        .filter(entry -> entry.getKey().contains(" " + kind.name() + ":")
                                && entry.getKey().endsWith(":" + id))
                        .findFirst()
                        .orElseThrow()
                        .getValue());
    }

    List<String> ids(Kind<?> kind) {
        return digests.values().stream()
                .flatMap(digest -> digest.keys(kind.name()).stream())
                .map(RecordKey::id)
                .distinct()
                .sorted()
                .toList();
    }

    Map<String, String> unsynced() {
        var unsynced = new TreeMap<String, String>();
        markers.values().forEach(marker -> unsynced.putAll(marker.unsynced()));
        return unsynced;
    }

    StateTopics assertInSync() {
        assertThat(matching).as("partitions whose last marker matches").containsExactlyInAnyOrderElementsOf(partitions);
        assertThat(unsynced()).isEmpty();
        return this;
    }

    private void accept(Delivery delivery) {
        RecordKey key = RecordKey.parse(delivery.key());
        Partition partition = delivery.partition();
        Digest digest = digests.computeIfAbsent(partition, absent -> new Digest());
        if (key == null) {
            return;
        }
        matching.remove(partition);
        if (key.is(Marker.KIND)) {
            try {
                Marker marker = Codec.decode(Marker.KIND, delivery.value());
                markers.put(partition, marker);
                if (digest.matches(marker)) {
                    matching.add(partition);
                }
            } catch (UnreadableException unreadable) {
                throw new AssertionError(unreadable);
            }
        } else {
            digest.put(key, delivery.value());
            live.compute(partition + " " + key.text(), (same, before) -> delivery.value());
            history.add((delivery.value() == null ? "-" : "+") + key.text());
        }
    }
}
