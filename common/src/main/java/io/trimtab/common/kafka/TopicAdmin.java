package io.trimtab.common.kafka;

import static java.util.Objects.requireNonNull;

import io.trimtab.common.BadInputException;
import io.trimtab.common.Text;
import io.trimtab.common.bus.Partition;
import io.trimtab.common.bus.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Looks at Trimtab's topics. Its methods throw a {@link KafkaException} when Kafka does not answer. */
public final class TopicAdmin implements AutoCloseable {
    private final KafkaSettings kafka;
    private final Admin admin;

    public TopicAdmin(KafkaSettings kafka) {
        this.kafka = kafka;
        this.admin = Admin.create(kafka.adminProperties("admin"));
    }

    /** For a command that should fail at once rather than wait for Kafka. */
    public static void requireReachable(KafkaSettings kafka) {
        try (var topics = new TopicAdmin(kafka)) {
            BusException.await(topics.admin.describeCluster().clusterId());
        } catch (KafkaException failure) {
            throw new BadInputException(
                    "cannot reach Kafka at %s (%s); check the address, that the broker is up, and trimtab.kafka.properties"
                            .formatted(kafka.bootstrapServers(), Text.cause(failure)),
                    failure);
        }
    }

    /** Empty while a topic is missing. */
    public Optional<Layout> layout() {
        return layoutOf(describe());
    }

    /**
     * Whether those topics are as the layout has them, with no partition to spare. It is a far smaller question than {@link
     * #layout}, for callers that are many; if the answer is no, they ask that.
     */
    public boolean confirms(Layout layout, List<Topic> topics) {
        Map<Topic, TopicDescription> found = describe(topics);
        return found.size() == topics.size()
                && found.entrySet().stream()
                        .allMatch(topic -> topic.getValue()
                                        .topicId()
                                        .toString()
                                        .equals(layout.topicIds().get(topic.getKey()))
                                && topic.getValue().partitions().size()
                                        == topic.getKey()
                                                .partitions(layout.shards())
                                                .size());
    }

    public Map<Partition, Long> startOffsets(Collection<Partition> partitions) {
        return offsets(partitions, OffsetSpec.earliest());
    }

    /** Up to the first open transaction. */
    public Map<Partition, Long> endOffsets(Collection<Partition> partitions) {
        return offsets(partitions, OffsetSpec.latest());
    }

    /** -1 for a partition with no record that recent. */
    public Map<Partition, Long> offsetsSince(Collection<Partition> partitions, Instant time) {
        return offsets(partitions, OffsetSpec.forTimestamp(time.toEpochMilli()));
    }

    Admin client() {
        return admin;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private Map<Partition, Long> offsets(Collection<Partition> partitions, OffsetSpec spec) {
        var answer = admin.listOffsets(
                partitions.stream().collect(Collectors.toMap(kafka::topicPartition, partition -> spec)),
                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
        return partitions.stream()
                .collect(Collectors.toMap(
                        partition -> partition,
                        partition -> BusException.await(answer.partitionResult(kafka.topicPartition(partition)))
                                .offset()));
    }

    Map<Topic, TopicDescription> describe() {
        return describe(List.of(Topic.values()));
    }

    private Map<Topic, TopicDescription> describe(List<Topic> topics) {
        var answers =
                admin.describeTopics(topics.stream().map(kafka::name).toList()).topicNameValues();
        var found = new EnumMap<Topic, TopicDescription>(Topic.class);
        for (Topic topic : topics) {
            unless(UnknownTopicOrPartitionException.class, requireNonNull(answers.get(kafka.name(topic))))
                    .ifPresent(description -> found.put(topic, description));
        }
        return found;
    }

    private static Optional<Layout> layoutOf(Map<Topic, TopicDescription> found) {
        if (found.size() < Topic.values().length) {
            return Optional.empty();
        }
        return Optional.of(new Layout(
                shardsOf(found).orElseThrow(),
                found.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                topic -> topic.getValue().topicId().toString()))));
    }

    static OptionalInt shardsOf(Map<Topic, TopicDescription> found) {
        return found.entrySet().stream()
                .filter(topic -> topic.getKey().isSharded())
                .mapToInt(topic -> topic.getValue().partitions().size())
                .min();
    }

    static <T> Optional<T> unless(Class<? extends KafkaException> expected, Future<T> answer) {
        try {
            return Optional.ofNullable(BusException.await(answer));
        } catch (BusException failure) {
            if (expected.isInstance(failure.getCause())) {
                return Optional.empty();
            }
            throw failure;
        }
    }
}
