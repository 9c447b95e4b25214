package io.trimtab.actuator;

import io.trimtab.actuator.core.Disruptions;
import io.trimtab.common.action.Order;
import io.trimtab.common.action.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Serves the disruptions lane on the consumer's own thread, one order at a time. */
final class DisruptionServer implements Lane.Server {
    private final Disruptions disruptions;
    private final RightOfWay rightOfWay;
    private final Consumer<Outcome> outcomes;

    DisruptionServer(Disruptions disruptions, RightOfWay rightOfWay, Consumer<Outcome> outcomes) {
        this.disruptions = disruptions;
        this.rightOfWay = rightOfWay;
        this.outcomes = outcomes;
    }

    /** Synchronized, as is {@link #serve}, since a broken lane's thread may outlive the start of the next. */
    @Override
    public synchronized void gained() {
        disruptions.takeOver();
    }

    @Override
    public synchronized CompletableFuture<?> serve(List<Order> batch, BooleanSupplier stillOurs) {
        for (Order order : Disruptions.byUrgency(batch)) {
            if (stillOurs.getAsBoolean()) {
                outcomes.accept(rightOfWay.take(() -> disruptions.apply(order)));
            }
        }
        disruptions.flush();
        return CompletableFuture.completedFuture(true);
    }
}
