package io.trimtab.actuator.internal.lanes;

import io.trimtab.actuator.core.Actuator;
import io.trimtab.actuator.internal.commands.CommandHandler;
import io.trimtab.actuator.internal.commands.Handlers;
import io.trimtab.common.action.Action;
import io.trimtab.common.action.Order;
import io.trimtab.common.action.Outcome;
import io.trimtab.common.bus.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Serves the actions lane, in order for each target. Bulk work and work on nodes have threads of their own, and one namespace
 * can take only a few of the rest, so that neither a relabelling nor a tenant's slow webhook delays the others.
 */
final class ActionLaneHandler implements Lane.Handler {
    private static final int THREADS_PER_NAMESPACE = 4;

    /** The first order of a namespace's burst runs alone for this long, so that it does not share the API server with the rest. */
    private static final long HEAD_START_NANOS = Duration.ofMillis(25).toNanos();

    private static final long BURST_NANOS = Duration.ofMillis(500).toNanos();

    private final Actuator actuator;
    private final DisruptionQueue disruptions;
    private final Consumer<Outcome> outcomes;
    private final Sequencer targets = new Sequencer();
    private final Sequencer namespaces = new Sequencer();
    private final Map<String, Long> burstBegan = new ConcurrentHashMap<>();
    private final Executor bulkThreads = Pools.of("bulk", 4);
    private final Executor nodeThreads = Pools.of("nodes", 8);
    private final Executor podThreads = Pools.of("actions", 6 * THREADS_PER_NAMESPACE);

    ActionLaneHandler(Actuator actuator, DisruptionQueue disruptions, Consumer<Outcome> outcomes) {
        this.actuator = actuator;
        this.disruptions = disruptions;
        this.outcomes = outcomes;
    }

    @Override
    public CompletableFuture<?> serve(List<Order> batch, BooleanSupplier stillOurs) {
        burstBegan.values().removeIf(began -> System.nanoTime() - began > BURST_NANOS);
        return CompletableFuture.allOf(batch.stream()
                .map(order -> targets.after(order.action().route(), () -> start(order, stillOurs)))
                .toArray(CompletableFuture<?>[]::new));
    }

    private CompletableFuture<?> start(Order order, BooleanSupplier stillOurs) {
        Action action = order.action();
        boolean bulk = Handlers.of(action).filter(CommandHandler::isBulk).isPresent();
        Runnable work = () -> {
            if (bulk) {
                disruptions.giveWay();
            }
            if (stillOurs.getAsBoolean()) {
                outcomes.accept(actuator.apply(order, Topic.ACTIONS));
            }
        };
        String namespace = action.target().namespace();
        if (namespace.isEmpty()) {
            return CompletableFuture.runAsync(work, bulk ? bulkThreads : nodeThreads);
        }
        String slot =
                namespace + "/" + (bulk ? "bulk" : Math.floorMod(action.route().hashCode(), THREADS_PER_NAMESPACE));
        return namespaces.after(
                slot, () -> CompletableFuture.runAsync(work, bulk ? bulkThreads : afterHeadStart(namespace)));
    }

    private Executor afterHeadStart(String namespace) {
        long now = System.nanoTime();
        Long began = burstBegan.putIfAbsent(namespace, now);
        long wait = began == null ? 0 : began + HEAD_START_NANOS - now;
        return wait > 0 ? CompletableFuture.delayedExecutor(wait, TimeUnit.NANOSECONDS, podThreads) : podThreads;
    }
}
