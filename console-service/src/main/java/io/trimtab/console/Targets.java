package io.trimtab.console;

import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Owner;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Selector;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.model.Workload;
import io.trimtab.common.view.Index;
import io.trimtab.common.view.View;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells which pods a VPA targets. */
final class Targets {
    private static final Index<Vpa> VPAS_BY_TARGET = new Index<>(Kinds.VPA, Targets::targetId);
    /** Ends a cycle of owners. */
    private static final int LONGEST_CHAIN = 16;

    private Targets() {}

    /** Of several the oldest wins, but one that acts goes before one that only advises. */
    static Optional<Vpa> vpaOf(View view, Pod pod) {
        return topOwner(view, pod).filter(top -> selects(top, pod)).stream()
                .flatMap(top -> view.find(VPAS_BY_TARGET, top.id()).stream())
                .min(Comparator.comparing(VpaFindings::onlyAdvises).thenComparing(Vpa::created, Comparator.nullsFirst(Comparator.naturalOrder())).thenComparing(Vpa::name));
    }

    static List<Pod> podsOf(View view, Vpa vpa) {
        Workload target = workloadOf(view, vpa);
        return target == null ? List.of() : view.find(PodFindings.BY_NAMESPACE, vpa.namespace()).stream()
                .filter(pod -> selects(target, pod) && topOwner(view, pod).filter(target::equals).isPresent()).toList();
    }

    static @Nullable Workload workloadOf(View view, Vpa vpa) {
        String id = targetId(vpa);
        return id == null ? null : view.get(Kinds.WORKLOAD, id);
    }

    private static @Nullable String targetId(Vpa vpa) {
        Owner target = vpa.target();
        return target == null ? null : Workload.id(vpa.namespace(), target.kind(), target.name());
    }

    private static boolean selects(Workload workload, Pod pod) {
        Selector selector = workload.selector();
        return selector != null && selector.matches(pod.labels());
    }

    private static Optional<Workload> topOwner(View view, Pod pod) {
        Workload top = null;
        Owner owner = pod.owner();
        for (int depth = 0; depth < LONGEST_CHAIN; depth++) {
            if (owner == null) {
                return Optional.ofNullable(top);
            }
            Workload next = view.get(Kinds.WORKLOAD, Workload.id(pod.namespace(), owner.kind(), owner.name()));
            if (!Workload.BUILT_IN_KINDS.contains(owner.kind())) {
                return Optional.ofNullable(next == null ? top : next);
            }
            if (next == null) {
                break;
            }
            top = next;
            owner = next.owner();
        }
        return Optional.empty();
    }
}
