package io.trimtab.e2e.harness;

import io.trimtab.local.EmbeddedBroker;
import io.trimtab.local.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/** A broker of a test's own, which can stop and come back at the same address with none of its data. */
public final class WipeableBroker implements AutoCloseable {
    private final Path dataDir;
    private final Map<String, String> properties;
    private final int port = Ports.free();
    private EmbeddedBroker broker;

    public WipeableBroker(Path dataDir, Map<String, String> properties) {
        this.dataDir = dataDir;
        this.properties = properties;
        start();
    }

    public String bootstrapServers() {
        return Ports.LOOPBACK + ":" + port;
    }

    public void start() {
        broker = EmbeddedBroker.start(dataDir, port, properties);
    }

    /** Stops it and deletes its data. */
    @Override
    public void close() throws IOException {
        if (broker != null) {
            broker.close();
            broker = null;
        }
        FileSystemUtils.deleteRecursively(dataDir);
    }
}
