package io.trimtab.e2e.fault;

import io.trimtab.common.bus.Delivery;
import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Partition;
import io.trimtab.common.bus.RecordKey;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.kafka.Bus;
import io.trimtab.common.kafka.BusException;
import io.trimtab.common.kafka.KafkaFeed;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.kafka.TopicAdmin;
import io.trimtab.e2e.harness.Eventually;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.config.ConfigResource;

/** Does to the installation's own topics what a careless operator or a broken client might. */
record Vandal(KafkaSettings kafka) {

    void delete(Topic... topics) {
        try (Admin admin = admin()) {
            BusException.await(
                    admin.deleteTopics(Stream.of(topics).map(kafka::name).toList())
                            .all());
        }
    }

    /** Kafka truncates only a topic whose policy allows deletion, so it is allowed for a moment. */
    void empty(Topic topic) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, kafka.name(topic));
        try (Admin admin = admin()) {
            Consumer<String> setPolicy = policy -> BusException.await(admin.incrementalAlterConfigs(Map.of(
                            resource,
                            List.of(new AlterConfigOp(
                                    new ConfigEntry("cleanup.policy", policy), AlterConfigOp.OpType.SET))))
                    .all());
            setPolicy.accept("compact,delete");
            Eventually.await()
                    .ignoreException(BusException.class)
                    .untilAsserted(() ->
                            BusException.await(admin.deleteRecords(topic.partitions(Installation.SHARDS).stream()
                                            .collect(Collectors.toMap(
                                                    kafka::topicPartition,
                                                    partition -> RecordsToDelete.beforeOffset(-1))))
                                    .all()));
            setPolicy.accept("compact");
        }
    }

    void grow(Stream<Topic> topics, int partitions) {
        try (Admin admin = admin()) {
            BusException.await(admin.createPartitions(topics.collect(
                            Collectors.toMap(kafka::name, topic -> NewPartitions.increaseTo(partitions))))
                    .all());
        }
    }

    void send(List<Message> messages) {
        try (var bus = new Bus(kafka)) {
            Eventually.await().until(() -> bus.problem().isEmpty());
            bus.send(messages);
        }
    }

    List<Delivery> read(Topic topic) {
        var records = new ArrayList<Delivery>();
        try (var admin = new TopicAdmin(kafka);
                var feed = new KafkaFeed(kafka, admin, "vandal")) {
            Map<Partition, Long> ends = feed.open(Set.copyOf(topic.partitions(Installation.SHARDS)), null);
            while (ends.entrySet().stream().anyMatch(end -> feed.position(end.getKey()) < end.getValue())) {
                records.addAll(feed.poll(Duration.ofSeconds(1)));
            }
        }
        return records;
    }

    void repeat(Topic topic) {
        send(read(topic).stream()
                .map(record -> new Message(topic, RecordKey.parse(record.key()), record.value()))
                .toList());
    }

    private Admin admin() {
        return Admin.create(kafka.adminProperties("vandal"));
    }
}
