package io.trimtab.e2e;

import static io.trimtab.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.common.kafka.Bus;
import io.trimtab.common.kafka.BusException;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.kafka.Layout;
import io.trimtab.common.settings.Settings;
import io.trimtab.local.EmbeddedBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the bus makes of topics that were there before it. */
class TopicsTest {
    @Test
    void topicsWithABrokersDefaultsAreAdoptedAndOneWithAnotherPolicyIsRefused(@TempDir Path dir) {
        try (var broker = EmbeddedBroker.start(dir, 0);
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
            Settings settings = Settings.DEFAULTS
                    .with(KafkaSettings.BOOTSTRAP_SERVERS, broker.bootstrapServers())
                    .with(KafkaSettings.PARTITIONS, "2");
            BusException.await(admin.createTopics(List.of(
                            new NewTopic("trimtab.pods", 1, (short) 1),
                            new NewTopic("trimtab.actions", 1, (short) 1),
                            new NewTopic("other.pods", 2, (short) 1).configs(Map.of("cleanup.policy", "delete"))))
                    .all());

            try (var adopting = new Bus(new KafkaSettings(settings));
                    var refusing = new Bus(new KafkaSettings(settings.with(KafkaSettings.TOPIC_PREFIX, "other.")))) {
                eventually(
                        () -> assertThat(adopting.layout().map(Layout::shards)).contains(2));
                eventually(() -> assertThat(refusing.problem())
                        .get()
                        .asString()
                        .contains("other.pods has cleanup.policy=delete and needs compact"));
            }
        }
    }
}
