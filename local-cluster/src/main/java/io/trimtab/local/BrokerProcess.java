package io.trimtab.local;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.trimtab.common.BadInputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** The {@link EmbeddedBroker} in a JVM of its own, which a fault test can kill, freeze and start again. */
public final class BrokerProcess {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    private BrokerProcess() {}

    /** Returns once the broker accepts connections on {@code 127.0.0.1:port}. */
    public static ChildProcess start(Path dataDir, int port, Map<String, String> extra, Path logDir) {
        var arguments = new ArrayList<>(List.of(dataDir.toString(), Integer.toString(port)));
        extra.forEach((key, value) -> arguments.add(key + "=" + value));
        return ChildProcess.start(
                        "kafka", ChildProcess.java(BrokerProcess.class.getName(), arguments), Map.of(), logDir)
                .awaitReady(START_LIMIT, () -> Ports.answers(port));
    }

    /** Takes the data directory, the port, then any broker properties as {@code key=value}. */
    public static void main(String[] arguments) throws InterruptedException {
        if (LoggerFactory.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME) instanceof Logger root) {
            root.setLevel(Level.WARN);
        }
        Map<String, String> extra = Arrays.stream(arguments)
                .skip(2)
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        try {
            EmbeddedBroker broker = EmbeddedBroker.start(Path.of(arguments[0]), Integer.parseInt(arguments[1]), extra);
            Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
        } catch (BadInputException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
        new CountDownLatch(1).await();
    }
}
