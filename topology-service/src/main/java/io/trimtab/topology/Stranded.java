package io.trimtab.topology;

import io.trimtab.common.Text;
import io.trimtab.common.action.Action;
import io.trimtab.common.action.Command;
import io.trimtab.common.action.Hold;
import io.trimtab.common.action.Target;
import io.trimtab.common.decide.Context;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.model.Pod;
import java.time.Instant;

/** A pod that was placed, and that the scheduler does not bind. Its affinity is frozen, so only a new pod can go elsewhere. */
final class Stranded {
    private static final String REASON = "PlacedButUnbound";

    private Stranded() {}

    static boolean mayBe(Pod pod) {
        return pod.nodeName() == null && Occupant.nodeOf(pod) != null && !pod.isTerminating() && !pod.isFinished();
    }

    static Decision decide(Pod pod, TopologyConfig config, Context context, Instant now) {
        var decision = new Decision.Builder();
        Instant deadline = new Occupant(pod, null).arrival().plus(config.bindTimeout());
        if (now.isBefore(deadline)) {
            return decision.lookAgain(deadline).build();
        }
        String message = "placed on %s, and still unbound after %s"
                .formatted(Occupant.nodeOf(pod), Text.duration(config.bindTimeout()));
        if (pod.owner() == null) {
            return Decision.holding(new Hold(
                    Target.of(pod),
                    REASON,
                    message + "; it has no controller to replace it, so delete it and create it again"));
        }
        return config.platform()
                .protection(pod, context.view(), context.live())
                .map(Decision::holding)
                .orElseGet(() -> decision.act(
                                new Action(Target.of(pod), new Command.EvictPod(null, null, true), REASON, message))
                        .build());
    }
}
