package io.trimtab.cli.run;

import io.trimtab.common.app.TrimtabApplication;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.settings.Setting;
import io.trimtab.common.settings.Settings;
import io.trimtab.local.EmbeddedBroker;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Services, and perhaps their broker, running in this process. */
public final class AllInOne implements AutoCloseable {
    /**
     * No other replica can share the work or take it over. So few partitions will do, and the clients can wake less often, which is
     * most of an idle process's CPU. A fetch still returns as soon as there is a record.
     */
    private static final Map<Setting<?>, String> EMBEDDED_DEFAULTS = Map.of(
            KafkaSettings.PARTITIONS,
            "2",
            KafkaSettings.PROPERTIES.named("fetch.max.wait.ms"),
            "2000",
            KafkaSettings.PROPERTIES.named("heartbeat.interval.ms"),
            "2000",
            KafkaSettings.PROPERTIES.named("retry.backoff.ms"),
            "300");

    /** The broker logs under several names, and warns of much that is normal for a single node. */
    private static final Map<String, String> QUIET_BROKER = Map.of(
            "logging.level.kafka", "ERROR",
            "logging.level.state.change.logger", "ERROR",
            "logging.level.org.apache.kafka.storage", "ERROR");

    private final TrimtabApplication application;
    private final @Nullable EmbeddedBroker broker;
    private final String address;

    private AllInOne(TrimtabApplication application, @Nullable EmbeddedBroker broker, String address) {
        this.application = application;
        this.broker = broker;
        this.address = address;
    }

    /**
     * Returns once the services are started, which is before they are ready.
     *
     * @throws BadInputException in which case nothing was written
     */
    public static AllInOne start(Launch launch) {
        Preflight.check(launch);
        if (!launch.embedsKafka()) {
            return new AllInOne(startServices(launch, launch.settings()), null, launch.address());
        }
        EmbeddedBroker broker = EmbeddedBroker.start(launch.dataDir(), launch.kafkaPort());
        try {
            new DataDirectory(launch.dataDir()).mark();
            Settings settings = launch.settings().with(KafkaSettings.BOOTSTRAP_SERVERS, broker.bootstrapServers());
            for (Map.Entry<Setting<?>, String> fallback : EMBEDDED_DEFAULTS.entrySet()) {
                settings = settings.has(fallback.getKey())
                        ? settings
                        : settings.with(fallback.getKey(), fallback.getValue());
            }
            return new AllInOne(startServices(launch, settings), broker, launch.address());
        } catch (RuntimeException failure) {
            broker.close();
            throw failure;
        }
    }

    public TrimtabApplication application() {
        return application;
    }

    /** Of the console, the probes and the metrics. */
    public String url() {
        return "http://%s:%d".formatted(address.contains(":") ? "[" + address + "]" : address, application.port());
    }

    public String bootstrapServers() {
        return application.bean(Settings.class).get(KafkaSettings.BOOTSTRAP_SERVERS);
    }

    /** The services go first, so that they can hand over and say goodbye. */
    @Override
    public void close() {
        try (broker) {
            application.close();
        }
    }

    private static TrimtabApplication startServices(Launch launch, Settings settings) {
        var properties = new HashMap<>(QUIET_BROKER);
        // The log must last until the broker has stopped.
        properties.put("logging.register-shutdown-hook", "false");
        properties.putAll(launch.springProperties());
        properties.put(Launch.ADDRESS, launch.address());
        properties.put(Launch.PORT, launch.port());
        return TrimtabApplication.start(launch.modules(), settings, properties);
    }
}
