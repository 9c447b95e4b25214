package io.trimtab.e2e;

import static io.trimtab.e2e.harness.Eventually.eventually;
import static io.trimtab.e2e.harness.Eventually.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.agent.Agent;
import io.trimtab.agent.AgentSettings;
import io.trimtab.agent.facts.Host;
import io.trimtab.common.bus.Codec;
import io.trimtab.common.bus.Delivery;
import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Partition;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.kafka.Bus;
import io.trimtab.common.kafka.BusException;
import io.trimtab.common.kafka.KafkaFeed;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.NodeFacts.PinStatus;
import io.trimtab.common.model.Pin;
import io.trimtab.common.settings.Settings;
import io.trimtab.e2e.harness.FakeHost;
import io.trimtab.e2e.harness.WipeableBroker;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent and a real broker, with no cluster. Its interval stays at 3 minutes, so whatever it publishes here has another cause. */
class AgentTest {
    private static final Pin PIN = new Pin("w1", "kube-system/dns", "a1", "a1", "BestEffort", FakeHost.RESERVED_CPUS);
    private static final Partition FACTS = new Partition(Topic.NODE_FACTS, 0);

    @Test
    void outlivesKafkasDataAndOrphansNoPin(@TempDir Path dir) throws Exception {
        FakeHost host = FakeHost.in(dir.resolve("host"));
        host.startPod(PIN.uid());
        try (var broker = new WipeableBroker(dir.resolve("kafka"), Map.of("auto.create.topics.enable", "true"))) {
            Settings settings = Settings.DEFAULTS
                    .with(KafkaSettings.BOOTSTRAP_SERVERS, broker.bootstrapServers())
                    .with(KafkaSettings.PARTITIONS, "1")
                    .with(AgentSettings.REPAIR_INTERVAL, "200ms");
            var kafka = new KafkaSettings(settings);
            try (var agent =
                    new Agent("w1", new Host(host.root(), host.root(), "kubelet.yaml"), settings, Clock.systemUTC())) {
                agent.start();
                try (Bus bus = creatingTopics(kafka)) {
                    bus.send(List.of(
                            Message.of(Topic.PINS, Kinds.PIN, "w1", PIN),
                            Message.of(
                                    Topic.PINS, Kinds.PIN, "w2", new Pin("w2", "a/b", "b2", "b2", "BestEffort", "3"))));
                    awaitReport(bus, "Pinned");
                    assertThat(host.cpusOf(PIN.uid())).isEqualTo(PIN.cpus());

                    emptyFacts(bus);
                    awaitReport(bus, "Pinned");
                }

                broker.close();
                host.clearCpusOf(PIN.uid());
                eventually(() -> assertThat(host.cpusOf(PIN.uid())).isEqualTo(PIN.cpus()));

                broker.start();
                eventually(() -> assertThat(agent.problem().orElse("")).contains("creates none"));
                try (Admin admin = Admin.create(kafka.adminProperties("test"))) {
                    throughout(
                            Duration.ofSeconds(1),
                            () -> assertThat(BusException.await(
                                            admin.listTopics().names()))
                                    .isEmpty());
                }
                assertThat(agent.isLive()).isTrue();

                try (Bus bus = creatingTopics(kafka)) {
                    awaitReport(bus, "Pinned");
                    bus.send(List.of(Message.tombstone(Topic.PINS, Kinds.PIN, "w1", PIN.id())));
                    awaitReport(bus);
                    assertThat(host.cpusOf(PIN.uid())).isEqualTo(FakeHost.ALL_CPUS);
                    eventually(() -> assertThat(agent.problem()).isEmpty());
                }
            }
        }
    }

    private static Bus creatingTopics(KafkaSettings kafka) {
        var bus = new Bus(kafka);
        eventually(() -> assertThat(bus.problem()).isEmpty());
        return bus;
    }

    private static void emptyFacts(Bus bus) {
        try (Admin admin = Admin.create(bus.settings().adminProperties("test"))) {
            BusException.await(
                    admin.deleteRecords(Map.of(bus.settings().topicPartition(FACTS), RecordsToDelete.beforeOffset(-1)))
                            .all());
        }
    }

    /** Waits until the latest facts report pins in exactly these states. */
    private static void awaitReport(Bus bus, String... states) {
        var published = new ArrayList<Delivery>();
        try (var feed = new KafkaFeed(bus.settings(), bus.admin(), "test")) {
            feed.open(Set.of(FACTS), null);
            eventually(() -> {
                published.addAll(feed.poll(Duration.ofMillis(200)));
                assertThat(published).isNotEmpty();
                NodeFacts latest = Codec.decode(
                        Kinds.NODE_FACTS, published.get(published.size() - 1).value());
                assertThat(latest.spec().pins()).extracting(PinStatus::state).containsExactly(states);
            });
        }
    }
}
