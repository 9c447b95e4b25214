package io.trimtab.e2e.sim;

import io.trimtab.common.action.Order;
import io.trimtab.common.bus.Delivery;
import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Partition;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.decide.Service;
import io.trimtab.common.runtime.Engine;
import io.trimtab.common.runtime.Limits;
import io.trimtab.common.runtime.Outbox;
import io.trimtab.testing.MemoryBus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** One replica of a deciding service, on the real runtime. */
final class DeciderActor extends Actor {
    private final Service<?> service;
    private final Group group;
    private final Map<Partition, Instant> laggingUntil = new HashMap<>();
    private MemoryBus.Reader reader;
    private Engine<?> engine;
    private ForgedMarkers forged;
    private int generation;
    private int orders;

    DeciderActor(Simulation sim, Service<?> service, int number, Group group) {
        super(sim, service.name() + "-" + number);
        this.service = service;
        this.group = group;
    }

    void lag(Duration length) {
        Topic topic = sim.dice.chance(0.2)
                ? Topic.OUTCOMES
                : sim.dice.oneOf(service.inputs()).topic();
        laggingUntil.put(
                sim.dice.oneOf(topic.partitions(sim.broker.bus().shards())),
                sim.time.instant().plus(length));
    }

    @Override
    void boot() {
        int shards = sim.broker.bus().shards();
        reader = sim.broker.bus().reader();
        forged = sim.sabotage == Sabotage.NO_MARKER_CHECK ? new ForgedMarkers(reader, shards) : null;
        engine = new Engine<>(
                service,
                Limits.from(sim.settings),
                shards,
                forged == null ? reader : forged,
                () -> name + "-" + orders++);
        group.join(this);
    }

    @Override
    void work() {
        Instant now = sim.time.instant();
        int polled = group.poll(this);
        boolean news = polled != generation;
        if (news) {
            generation = polled;
            engine.revoke();
            engine.assign(group.share(this, sim.broker.bus().shards()), now);
        }
        for (Partition partition : reader.behind()) {
            // Kafka's consumer throws when the records that it was to read next are gone.
            if (reader.position(partition) < sim.broker.start(partition)) {
                boot();
                return;
            }
            if (!now.isBefore(laggingUntil.getOrDefault(partition, now))) {
                reader.poll(partition, sim.faults.strikes(0.2) ? sim.dice.between(1, 5) : Integer.MAX_VALUE)
                        .forEach(this::deliver);
                news = true;
            }
        }
        if (forged != null) {
            forged.fresh(now).forEach(marker -> engine.accept(marker, now));
        }
        if (news
                || engine.nextDeadline(now)
                        .filter(deadline -> !deadline.isAfter(now))
                        .isPresent()) {
            publish(engine.step(now));
        }
    }

    private void deliver(Delivery delivery) {
        // Only what markers or an expiry make up for may be lost. The service's own memory is read reliably.
        Topic topic = delivery.partition().topic();
        boolean lost = (topic.hasMarkers() || topic == Topic.OUTCOMES) && sim.faults.strikes(0.002);
        for (int times = lost ? 0 : sim.faults.strikes(0.01) ? 2 : 1; times > 0; times--) {
            if (forged == null || forged.passes(delivery)) {
                engine.accept(delivery, sim.time.instant());
            }
        }
    }

    private void publish(Outbox outbox) {
        if (!outbox.orders().isEmpty()) {
            sim.promises.decided(name, service, engine, sim.broker.bus().shards(), outbox.orders());
            hazard("with its outbox unsent", 0.01);
        }
        outbox.records().forEach(sim.broker::send);
        if (!outbox.orders().isEmpty()) {
            hazard("between its records and its orders", 0.01);
        }
        for (Order order : outbox.orders()) {
            Message message = sim.sabotage.applyTo(order).toMessage();
            if (!sim.faults.strikes(0.02)) {
                sim.broker.send(message);
            }
            if (sim.faults.strikes(0.06)) {
                sim.time.after(sim.dice.seconds(0, 75), () -> sim.broker.send(message));
            }
        }
    }
}
