package io.trimtab.console.internal.state;

import io.trimtab.common.bus.Status;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.decide.Context;
import io.trimtab.common.decide.Held;
import io.trimtab.common.decide.Input;
import io.trimtab.common.decide.Rules;
import io.trimtab.common.decide.Service;
import io.trimtab.common.decide.Tally;
import io.trimtab.common.internal.rules.NoKeys;
import io.trimtab.common.internal.rules.Outage;
import io.trimtab.common.internal.usage.RecommendationNotes;
import io.trimtab.common.model.Kinds;
import io.trimtab.sizing.internal.policy.Policies;
import java.util.List;

/** Reads everything and decides nothing. */
final class ConsoleService implements Service<Rules> {
    @Override
    public String name() {
        return ConsoleSettings.SERVICE;
    }

    @Override
    public Scaling scaling() {
        return Scaling.READ_ONLY;
    }

    @Override
    public List<Input> inputs() {
        return List.of(
                Input.whole(Topic.NODES, Kinds.NODE),
                Input.whole(Topic.CNRS, Kinds.CNR),
                Input.whole(Topic.TOPOLOGIES, Kinds.NRT),
                Input.whole(Topic.WORKLOADS, Kinds.WORKLOAD, Kinds.VPA, Kinds.LIMIT_RANGE, Kinds.QUOTA, Kinds.HPA),
                Input.whole(Topic.WORKLOAD_PODS, Kinds.POD),
                Input.whole(Topic.CLUSTER, Kinds.NAMESPACE, Kinds.API, Kinds.LEASE),
                Policies.INPUT,
                Input.whole(Topic.NODE_FACTS, Kinds.NODE_FACTS),
                Input.whole(Topic.PINS, Kinds.PIN),
                Input.whole(Topic.HOLDS, Held.KIND),
                Input.whole(Topic.HEALTH_MEMORY, Outage.KIND),
                Input.whole(Topic.RECOMMENDER_MEMORY, RecommendationNotes.KIND),
                Input.whole(Topic.TALLIES, Tally.KIND),
                Input.whole(Topic.STATUS, Status.KIND));
    }

    @Override
    public Topic memory() {
        throw new UnsupportedOperationException("a read-only service remembers nothing");
    }

    @Override
    public Rules start(Context context) {
        return new NoKeys();
    }
}
