package io.trimtab.health;

import io.trimtab.common.model.Node;
import io.trimtab.common.model.Pod;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** A plug-in that closes the node and moves everything off it. */
public final class QuarantineHandler implements Handler {
    @Override
    public String name() {
        return "quarantine";
    }

    @Override
    public Answer answer(Node node, Collection<Pod> pods, AgentState agent) {
        Set<Mark> taint = Set.of(new Mark.OnNode("quarantined"));
        return new Answer(taint, taint, List.copyOf(pods));
    }
}
