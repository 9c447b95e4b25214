package io.trimtab.common.kafka;

import static java.util.Objects.requireNonNull;

import io.trimtab.common.BadInputException;
import io.trimtab.common.Text;
import io.trimtab.common.bus.Partition;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.settings.Values;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at, checks and creates Trimtab's topics. Its methods throw a {@link KafkaException} when Kafka does not answer. */
public final class TopicAdmin implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicAdmin.class);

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

    /** Creates the topics that are missing. Empty if there were any: they take a moment to appear. */
    Optional<Layout> ensure() {
        Map<Topic, TopicDescription> found = describe();
        int shards = shardsOf(found).orElse(kafka.partitions());
        List<NewTopic> missing = Stream.of(Topic.values())
                .filter(topic -> !found.containsKey(topic))
                .map(topic -> new NewTopic(
                                kafka.name(topic),
                                Optional.of(topic.isSharded() ? shards : 1),
                                kafka.replicationFactor())
                        .configs(configOf(topic)))
                .toList();
        if (!missing.isEmpty()) {
            create(missing);
        }
        return layoutOf(found);
    }

    private void create(List<NewTopic> topics) {
        try {
            admin.createTopics(topics)
                    .values()
                    .values()
                    .forEach(created -> unless(TopicExistsException.class, created));
        } catch (BusException failure) {
            if (failure.getCause() instanceof AuthorizationException) {
                throw new BusException(
                        "topic %s is missing, and this user may not create it; waiting for the watcher to"
                                .formatted(topics.get(0).name()));
            }
            throw failure;
        }
    }

    /** Refuses topics that would lose or pile up records, and waits until each partition answers. */
    void check(Layout layout) {
        for (Map.Entry<Topic, TopicDescription> topic : describe().entrySet()) {
            int count = topic.getValue().partitions().size();
            int used = topic.getKey().partitions(layout.shards()).size();
            if (count > used) {
                LOG.warn(
                        "{} has {} partitions, of which {} are used: sharded topics must all grow alike",
                        topic.getValue().name(),
                        count,
                        used);
            }
        }
        Map<ConfigResource, Topic> resources = Stream.of(Topic.values())
                .collect(Collectors.toMap(
                        topic -> new ConfigResource(ConfigResource.Type.TOPIC, kafka.name(topic)), topic -> topic));
        admin.describeConfigs(resources.keySet())
                .values()
                .forEach((resource, config) -> unless(AuthorizationException.class, config)
                        .ifPresent(found -> checkCleanup(requireNonNull(resources.get(resource)), found)));
        // A burst of writes to a partition that has no leader yet wedges the producer.
        endOffsets(Stream.of(Topic.values())
                .flatMap(topic -> topic.partitions(layout.shards()).stream())
                .toList());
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

    private Map<Topic, TopicDescription> describe() {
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

    private static OptionalInt shardsOf(Map<Topic, TopicDescription> found) {
        return found.entrySet().stream()
                .filter(topic -> topic.getKey().isSharded())
                .mapToInt(topic -> topic.getValue().partitions().size())
                .min();
    }

    private void checkCleanup(Topic topic, Config config) {
        String wanted = requireNonNull(configOf(topic).get(TopicConfig.CLEANUP_POLICY_CONFIG));
        String actual = config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
        if (!Set.copyOf(Values.list(actual)).equals(Set.copyOf(Values.list(wanted)))) {
            throw new BusException(
                    "topic %s has cleanup.policy=%s and needs %s; change it, or delete the topic so that it is made anew"
                            .formatted(kafka.name(topic), actual, wanted));
        }
    }

    /** The cleaner works only on closed segments, so they are kept small. */
    private static Map<String, String> configOf(Topic topic) {
        Duration hour = Duration.ofHours(1);
        Duration week = Duration.ofDays(7);
        return switch (topic.keeps()) {
            case STATE, LATEST -> config("compact", null);
            case LATEST_FOR_AN_HOUR -> config("compact,delete", hour);
            case LATEST_FOR_A_WEEK -> config("compact,delete", week);
            case ALL_FOR_AN_HOUR -> config("delete", hour);
            case ALL_FOR_A_WEEK -> config("delete", week);
        };
    }

    private static Map<String, String> config(String cleanup, @Nullable Duration retention) {
        Duration segment = cleanup.equals("delete") ? requireNonNull(retention).dividedBy(4) : Duration.ofMinutes(10);
        return Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG, cleanup,
                TopicConfig.RETENTION_MS_CONFIG, retention == null ? "-1" : Long.toString(retention.toMillis()),
                TopicConfig.DELETE_RETENTION_MS_CONFIG,
                        Long.toString(Duration.ofHours(1).toMillis()),
                TopicConfig.SEGMENT_MS_CONFIG, Long.toString(segment.toMillis()),
                TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(16 << 20),
                TopicConfig.SEGMENT_INDEX_BYTES_CONFIG, Integer.toString(128 << 10));
    }

    private static <T> Optional<T> unless(Class<? extends KafkaException> expected, Future<T> answer) {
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
