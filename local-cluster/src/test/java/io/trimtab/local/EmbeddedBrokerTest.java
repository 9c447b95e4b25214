package io.trimtab.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trimtab.common.BadInputException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerTest {
    @TempDir
    Path dir;

    @Test
    void keepsOthersOutOfItsDirectoryAndKeepsItsTopicsOverARestart() throws Exception {
        Path data = dir.resolve("data");
        try (var broker = EmbeddedBroker.start(data, 0);
                var admin = admin(broker.port())) {
            assertThatThrownBy(() -> EmbeddedBroker.start(data, 0))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("in use", "--data-dir");
            assertThatThrownBy(() -> BrokerProcess.start(data, Ports.free(), Map.of(), dir))
                    .hasMessageContainingAll("status 2", "in use");
            admin.createTopics(List.of(new NewTopic("kept", 1, (short) 1)))
                    .all()
                    .get();
        }

        int port = Ports.free();
        try (var process = BrokerProcess.start(data, port, Map.of(), dir);
                var admin = admin(port)) {
            assertThat(admin.listTopics().names().get()).containsExactly("kept");
            assertThat(process.isAlive()).isTrue();
        }
    }

    @Test
    void refusesATakenPortBeforeWritingAnything() throws Exception {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> EmbeddedBroker.start(dir.resolve("data"), taken.getLocalPort()))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("port " + taken.getLocalPort(), "--kafka-port");
        }
        assertThat(dir).isEmptyDirectory();
    }

    private static Admin admin(int port) {
        return Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + port));
    }
}
