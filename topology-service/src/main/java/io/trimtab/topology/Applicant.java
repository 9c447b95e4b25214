package io.trimtab.topology;

import io.trimtab.common.action.Target;
import io.trimtab.common.model.Pod;
import io.trimtab.common.rules.numa.Demand;
import io.trimtab.common.view.View;

/** A pod that seeks a node, with what is asked of each node worked out once. */
record Applicant(Pod pod, Target identity, Demand demand, boolean reclaimed) {
    static Applicant of(Pod pod, TopologyConfig config, View view) {
        return new Applicant(
                pod,
                Target.of(pod),
                config.filter().demand(pod, view),
                config.reclaimed().includes(pod));
    }
}
