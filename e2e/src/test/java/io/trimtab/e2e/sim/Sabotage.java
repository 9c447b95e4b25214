package io.trimtab.e2e.sim;

import io.trimtab.common.action.Action;
import io.trimtab.common.action.Command;
import io.trimtab.common.action.Order;

/** A safeguard that a test takes away from outside, to show that the simulation notices. */
enum Sabotage {
    NONE,
    NO_MARKER_CHECK,
    /** Orders lose their tolerance on the way, so the actuator has no group to look at. */
    NO_SECOND_LOOK,
    /** A successor reads no intents. */
    NO_INTENTS;

    Order applyTo(Order order) {
        if (this != NO_SECOND_LOOK) {
            return order;
        }
        Action action = order.action();
        Command command = action.command();
        if (command instanceof Command.EvictPod evict) {
            command = new Command.EvictPod(null, evict.whileDown(), evict.whileUnbound());
        } else if (command instanceof Command.ResizePod resize) {
            command = new Command.ResizePod(resize.containers(), resize.restarts(), null, resize.removeAnnotations());
        }
        var blind = new Action(
                action.target(), command, action.reason(), action.message(), action.rate(), action.notices());
        return new Order(
                order.id(),
                order.service(),
                order.key(),
                blind,
                order.triggeredAt(),
                order.issuedAt(),
                order.expiresAt(),
                order.dryRun());
    }
}
