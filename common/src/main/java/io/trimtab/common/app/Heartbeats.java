package io.trimtab.common.app;

import io.trimtab.common.Component;
import io.trimtab.common.Text;
import io.trimtab.common.Worker;
import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Status;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.kafka.Bus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Tells the console how each service of this process is doing, and the log when one becomes ready or ceases to be. */
final class Heartbeats implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeats.class);
    private static final Duration WHILE_NOT_READY = Duration.ofSeconds(1);
    /** A start that takes longer than this is worth a line. */
    private static final Duration QUIET_START = Duration.ofSeconds(20);

    private final List<Component> components;
    private final Bus bus;
    private final Worker worker = new Worker("heartbeats", this::beat);
    private final String instance = Objects.requireNonNullElse(System.getenv("HOSTNAME"), "local") + "-"
            + UUID.randomUUID().toString().substring(0, 5);
    private final Instant startedAt = Instant.now();
    private final Map<String, Boolean> loggedAsReady = new HashMap<>();
    private volatile boolean running;

    Heartbeats(List<Component> components, Bus bus) {
        this.components = components;
        this.bus = bus;
    }

    @Override
    public void start() {
        running = true;
        worker.start();
    }

    @Override
    public void stop() {
        running = false;
        worker.stop();
        publish(components.stream()
                .map(component ->
                        Message.tombstone(Topic.STATUS, Status.KIND, "", Status.id(component.name(), instance)))
                .toList());
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    private Duration beat() {
        Instant now = Instant.now();
        List<Status> statuses = components.stream()
                .map(component -> new Status(
                        component.name(), instance, now, component.problem().orElse(null), component.figures()))
                .toList();
        statuses.forEach(this::log);
        publish(statuses.stream()
                .map(status -> Message.of(Topic.STATUS, Status.KIND, "", status))
                .toList());
        return statuses.stream().allMatch(status -> status.problem() == null) ? Status.INTERVAL : WHILE_NOT_READY;
    }

    private void log(Status status) {
        String problem = status.problem();
        boolean starting =
                !loggedAsReady.containsKey(status.service()) && status.at().isBefore(startedAt.plus(QUIET_START));
        if (!running
                || (problem != null && starting)
                || Objects.equals(loggedAsReady.put(status.service(), problem == null), problem == null)) {
            return;
        }
        if (problem == null) {
            LOG.info("{} is ready", status.service());
        } else {
            LOG.warn("{} is not ready: {}", status.service(), Text.printable(problem));
        }
    }

    private void publish(List<Message> messages) {
        try {
            if (bus.problem().isEmpty()) {
                bus.send(messages);
            }
        } catch (KafkaException failure) {
            LOG.debug("No heartbeat: {}", Text.cause(failure));
        }
    }
}
