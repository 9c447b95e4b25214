package io.trimtab.e2e.harness;

import io.trimtab.local.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/** A real broker: from Testcontainers where a Docker engine answers, and otherwise in this process. */
final class TestKafka implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(TestKafka.class);
    private static final String IMAGE = "apache/kafka:4.1.0";

    private final String bootstrapServers;
    private final Runnable stop;
    private final Path dataDir;

    private TestKafka(String bootstrapServers, Runnable stop, Path dataDir) {
        this.bootstrapServers = bootstrapServers;
        this.stop = stop;
        this.dataDir = dataDir;
    }

    static TestKafka start(Path dataDir) {
        if (dockerMayBeThere() && DockerClientFactory.instance().isDockerAvailable()) {
            var container = new KafkaContainer(IMAGE).withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false");
            try {
                container.start();
                return new TestKafka(container.getBootstrapServers(), container::stop, dataDir);
            } catch (RuntimeException e) {
                log.warn("Docker answers but could not run {}, so the embedded broker is used", IMAGE, e);
                container.stop();
            }
        }
        EmbeddedBroker broker = EmbeddedBroker.start(dataDir, 0);
        return new TestKafka(broker.bootstrapServers(), broker::close, dataDir);
    }

    String bootstrapServers() {
        return bootstrapServers;
    }

    @Override
    public void close() throws IOException {
        stop.run();
        FileSystemUtils.deleteRecursively(dataDir);
    }

    /** Testcontainers takes seconds to give up, so it is asked only where there is a sign of an engine. */
    private static boolean dockerMayBeThere() {
        String home = System.getProperty("user.home");
        return System.getenv("DOCKER_HOST") != null
                || Stream.of(
                                "/var/run/docker.sock",
                                System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run") + "/docker.sock",
                                home + "/.docker/run/docker.sock",
                                home + "/.docker/desktop/docker.sock",
                                home + "/.testcontainers.properties")
                        .map(Path::of)
                        .anyMatch(Files::exists);
    }
}
