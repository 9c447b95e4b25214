package io.trimtab.actuator.core;

import io.trimtab.common.action.Order;
import io.trimtab.common.action.Verdict.Result;
import io.trimtab.common.settings.Safety;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The cluster-wide limit on disruptions in any sliding minute. Places are kept for health's orders that were sent away. */
final class Budget {
    private static final String REASON = "DisruptionBudget";

    private final int limit;
    private final Ledger ledger;
    private final WaitingLine health = new WaitingLine();
    private final WaitingLine others = new WaitingLine();

    Budget(int limit, Ledger ledger) {
        this.limit = limit;
        this.ledger = ledger;
    }

    static boolean isHealth(Order order) {
        return order.service().equals("health");
    }

    int limit() {
        return limit;
    }

    Optional<Step.Stop> refusal(Order order, Instant now) {
        if (limit == 0) {
            return refuse(
                    Safety.MAX_DISRUPTIONS_PER_MINUTE.key() + " is 0, which stops all disruptions",
                    now.plus(Ledger.WINDOW));
        }
        String id = RecentOrders.key(order);
        List<Instant> frees = ledger.disruptions(now).stream()
                .filter(intent -> !intent.id().equals(id))
                .map(Ledger::leavesWindow)
                .sorted()
                .toList();
        int kept = isHealth(order) ? 0 : health.length(now);
        if (frees.size() + kept < limit) {
            return Optional.empty();
        }
        Duration pace = Ledger.WINDOW.dividedBy(limit);
        Instant free = frees.size() < limit ? now.plusSeconds(1) : frees.get(frees.size() - limit);
        Instant retryAt = line(order).comeBack(order.action().target().podId(), free, pace, now);
        String message = frees.size() < limit
                ? "what is left of the %d disruptions allowed in a minute is kept for health".formatted(limit)
                : "the %d disruptions allowed in a minute are used up".formatted(limit);
        return refuse(message, retryAt);
    }

    void served(Order order) {
        line(order).leave(order.action().target().podId());
    }

    private WaitingLine line(Order order) {
        return isHealth(order) ? health : others;
    }

    private static Optional<Step.Stop> refuse(String message, Instant retryAt) {
        return Optional.of(new Step.Stop(Result.REFUSED, REASON, message, retryAt));
    }
}
