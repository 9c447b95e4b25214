package io.trimtab.health;

import io.trimtab.common.model.Node;
import io.trimtab.common.model.Pod;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Says what an agent's state should mean for its node. A plug-in implements this, is listed in {@code
 * META-INF/services/io.trimtab.health.Handler}, and is chosen by its name. The grace period, the breakers, the rates and
 * the pods that are never evicted bind every handler.
 */
public interface Handler {

    /** As {@code trimtab.health.agents.<name>.handler} gives it. */
    String name();

    /** Whether it works on CNRs, which health then creates. Such a handler is idle unless the cluster serves them. */
    default boolean usesCnrs() {
        return false;
    }

    /** Must be a pure function. */
    Answer answer(Node node, Collection<Pod> pods, AgentState agent);

    /** A taint that a handler may own. */
    sealed interface Mark {
        /** The one that keeps reclaimed pods off, on the node's CNR. */
        record OnCnr() implements Mark {}

        /** {@code health.trimtab.io/<name>:NoSchedule}, on the Node. */
        record OnNode(String name) implements Mark {}
    }

    /**
     * What a handler makes of one agent on one node.
     *
     * @param owned lifted when nobody wants them, unless an owner is in its grace period
     * @param wanted counts only while the agent is overdue, as does {@code evict}
     */
    record Answer(Set<Mark> owned, Set<Mark> wanted, List<Pod> evict) {}
}
