package io.trimtab.cli.run;

import io.trimtab.common.app.ServiceModule;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.settings.Settings;
import io.trimtab.local.Ports;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What to start in one process. It runs on an embedded broker unless the settings name brokers.
 *
 * @param springProperties among them {@link #ADDRESS} and {@link #PORT}, which may be 0 for any free one
 * @param dataDir the embedded broker's
 * @param kafkaPort the embedded broker's; 0 for any free one
 */
public record Launch(
        List<ServiceModule> modules,
        Settings settings,
        Map<String, String> springProperties,
        Path dataDir,
        int kafkaPort) {
    public static final String ADDRESS = "server.address";
    public static final String PORT = "server.port";

    boolean embedsKafka() {
        return !settings.has(KafkaSettings.BOOTSTRAP_SERVERS);
    }

    boolean runs(String service) {
        return modules.stream().anyMatch(module -> module.name().equals(service));
    }

    String address() {
        return springProperties.getOrDefault(ADDRESS, Ports.LOOPBACK);
    }

    String port() {
        return springProperties.getOrDefault(PORT, "8080");
    }
}
