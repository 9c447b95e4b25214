package io.trimtab.actuator.core;

import io.trimtab.common.action.Action;
import io.trimtab.common.action.Command;
import io.trimtab.common.action.Notice;
import io.trimtab.common.action.Order;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Events that an applied order leaves. */
final class Notices {
    private Notices() {}

    static List<Notice> of(Order order) {
        Action action = order.action();
        String done = plainWords(action.command());
        if (!action.notices().isEmpty() || done == null) {
            return action.notices();
        }
        boolean warning = action.command() instanceof Command.AddTaint || action.command() instanceof Command.EvictPod;
        return List.of(new Notice(
                action.target(),
                warning,
                "trimtab-" + order.service(),
                action.reason(),
                done + ": " + action.message()));
    }

    /** Null for routine work, which comes in thousands or which the scheduler reports itself. */
    private static @Nullable String plainWords(Command command) {
        if (command instanceof Command.TaintChange change) {
            boolean onCnr = change instanceof Command.TaintCnr || change instanceof Command.UntaintCnr;
            return "%s the taint %s%s"
                    .formatted(
                            change instanceof Command.AddTaint ? "Added" : "Lifted",
                            change.taint().describe(),
                            onCnr ? " on the CNR" : "");
        }
        if (command instanceof Command.PlacePod place) {
            return "Placed on " + place.node();
        }
        if (command instanceof Command.PinPod pin) {
            return "Asked the node agent to pin it to CPUs " + pin.pin().cpus();
        }
        if (command instanceof Command.EvictPod) {
            return "Evicted";
        }
        return command instanceof Command.ResizePod ? "Resized" : null;
    }
}
