package io.trimtab.sizing.internal.report;

import io.trimtab.common.action.Hold;
import io.trimtab.common.action.Target;
import io.trimtab.common.model.Container;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Namespace;
import io.trimtab.common.model.Owner;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Resources;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.model.Workload;
import io.trimtab.common.rules.Owners;
import io.trimtab.common.view.View;
import io.trimtab.sizing.internal.SizingConfig;
import io.trimtab.sizing.internal.VpaSizing;
import io.trimtab.sizing.internal.guards.LeftAlone;
import io.trimtab.sizing.internal.policy.LastingHolds;
import io.trimtab.sizing.internal.policy.Policies;
import io.trimtab.sizing.internal.policy.PolicySizing;
import io.trimtab.sizing.internal.report.WorkloadSavings.State;
import io.trimtab.sizing.internal.size.Amounts;
import io.trimtab.sizing.internal.size.NewSize;
import io.trimtab.sizing.internal.size.UpdateNeed;
import io.trimtab.sizing.internal.vpa.UpdateMode;
import io.trimtab.sizing.internal.vpa.VpaOwnership;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out each workload's end state: what its pods would request once the updater has nothing left to do. */
public final class SavingsEstimator {
    private static final Duration RECENT = Duration.ofDays(7);
    /** Far enough ahead that every pod is old enough to be updated for a small difference. */
    private static final Duration EVENTUALLY = Duration.ofDays(36_500);

    /**
     * A recommendation from usage history, for a workload whose VPA has none.
     *
     * @param isShort whether the history behind it is too short to trust
     */
    public record FromHistory(List<Vpa.Recommendation> containers, boolean isShort) {}

    private record TopOwner(String namespace, String kind, String name) {
        String id() {
            return Workload.id(namespace, kind, name);
        }
    }

    /**
     * What becomes of one pod.
     *
     * @param size null if it stays as it is
     * @param leftAlone the reasons of the guards that keep a resource from changing
     */
    private record PodEnd(Pod pod, @Nullable NewSize size, List<String> leftAlone) {
        Savings savings() {
            Pod running = pod.withContainers(pod.containers().stream()
                    .map(container -> container.withSpec(container.current()))
                    .toList());
            return new Savings(RequestTotal.of(running), RequestTotal.of(size == null ? running : size.resized()));
        }
    }

    private final SizingConfig config;
    private final View view;
    private final Instant now;
    private final Owners owners;
    private final VpaOwnership ownership;
    private final Map<Target, List<Hold>> lastingHolds;

    /** @param holds the updater's */
    public SavingsEstimator(SizingConfig config, View view, Collection<Hold> holds, Instant now) {
        this.config = config;
        this.view = view;
        this.now = now;
        this.owners = new Owners(view);
        this.ownership = VpaOwnership.ofRunningPods(view);
        this.lastingHolds = holds.stream().filter(LastingHolds::includes).collect(Collectors.groupingBy(Hold::target));
    }

    /** A row for each top-level workload that has live pods, by namespace, kind and name. The map is by workload id. */
    public List<WorkloadSavings> workloads(Map<String, FromHistory> history) {
        return workloads(view.all(Kinds.POD), history);
    }

    /** The same for the workloads of those pods, such as all the pods of one namespace. */
    public List<WorkloadSavings> workloads(Collection<Pod> pods, Map<String, FromHistory> history) {
        Map<TopOwner, List<Pod>> byOwner = new TreeMap<>(Comparator.comparing(TopOwner::namespace)
                .thenComparing(TopOwner::name)
                .thenComparing(TopOwner::kind));
        for (Pod pod : pods) {
            if (pod.isLive() && !pod.isMirror()) {
                topOwner(pod)
                        .ifPresent(top -> byOwner.computeIfAbsent(top, first -> new ArrayList<>())
                                .add(pod));
            }
        }
        return byOwner.entrySet().stream()
                .map(entry -> estimate(
                        entry.getKey(),
                        entry.getValue(),
                        Optional.ofNullable(history.get(entry.getKey().id()))))
                .toList();
    }

    /** Where no owner is known to Trimtab, the pod's own controller stands for the workload. */
    private Optional<TopOwner> topOwner(Pod pod) {
        List<Owner> chain = owners.chain(pod.namespace(), pod.owner());
        return chain.stream()
                .filter(owner -> owners.find(pod.namespace(), owner) != null)
                .reduce((lower, higher) -> higher)
                .or(() -> chain.stream().findFirst())
                .map(owner -> new TopOwner(pod.namespace(), owner.kind(), owner.name()));
    }

    private WorkloadSavings estimate(TopOwner top, List<Pod> pods, Optional<FromHistory> history) {
        pods.sort(Comparator.comparing(Pod::name));
        Optional<Vpa> own = pods.stream()
                .flatMap(pod -> ownership.vpaOrAdviserOf(pod).stream())
                .findFirst();
        Optional<Vpa> recommending = own.filter(vpa -> !vpa.recommendations().isEmpty());
        Optional<Vpa> source = recommending.or(() -> history.filter(
                        found -> !found.containers().isEmpty())
                .map(found -> own.orElseGet(() -> adviser(top)).withRecommendations(found.containers())));

        Set<String> covered =
                own.map(ownership::podsOf).orElse(pods).stream().map(Pod::id).collect(Collectors.toSet());
        Optional<Function<Pod, PodEnd>> sized = source.map(this::endsUnder);
        List<PodEnd> ends = pods.stream()
                .map(pod -> sized.filter(any -> covered.contains(pod.id()))
                        .map(endOf -> endOf.apply(pod))
                        .orElseGet(() -> new PodEnd(pod, null, List.of())))
                .toList();
        boolean changes = ends.stream().anyMatch(end -> end.size() != null);
        List<String> leftAlone =
                ends.stream().flatMap(end -> end.leftAlone().stream()).toList();
        boolean shortHistory = recommending
                .map(SavingsEstimator::hasLowConfidence)
                .orElseGet(() -> history.filter(FromHistory::isShort).isPresent());

        var holds = new TreeSet<String>();
        State state = State.IN_TRIM;
        if (source.isEmpty()) {
            state = State.NO_DATA;
        } else if (changes || !leftAlone.isEmpty()) {
            boolean applied = recommending.filter(this::isApplied).isPresent();
            if (applied) {
                holds.addAll(changes ? reasonsHolding(recommending.get(), pods) : leftAlone);
            }
            state = !applied ? State.OFF : holds.isEmpty() ? State.READY : State.HELD;
        }
        return new WorkloadSavings(
                top.namespace(),
                top.kind(),
                top.name(),
                pods.size(),
                state,
                List.copyOf(holds),
                risks(ends, shortHistory),
                ends.stream().map(PodEnd::savings).reduce(Savings.NONE, Savings::plus),
                labels(top, pods));
    }

    private Function<Pod, PodEnd> endsUnder(Vpa vpa) {
        var recommended = new VpaSizing(config, view, vpa);
        var policies = new PolicySizing(config, view, recommended, Policies.in(view, vpa.namespace(), false));
        // A whole approval says where the pod ends up. Without one, the recommendation shows what approving would save.
        return pod -> end(
                pod,
                policies.awaitingApproval(pod).isEmpty()
                        ? policies.sizingOf(pod).orElse(recommended)
                        : recommended);
    }

    private PodEnd end(Pod pod, VpaSizing sizing) {
        List<LeftAlone> kept = sizing.leftAlone(pod);
        boolean guarded = !kept.isEmpty() && nowOrEventually(time -> sizing.unguardedNeed(pod, time, next -> {}));
        return new PodEnd(
                pod,
                nowOrEventually(time -> sizing.need(pod, time)) ? sizing.newSize(pod) : null,
                guarded
                        ? kept.stream()
                                .map(resource -> resource.reason().code())
                                .toList()
                        : List.of());
    }

    private List<String> risks(List<PodEnd> ends, boolean shortHistory) {
        var risks = new TreeSet<String>();
        for (PodEnd end : ends) {
            NewSize size = end.size();
            risks.addAll(end.leftAlone());
            addIf(size != null && lowersAMemoryLimit(size), risks, WorkloadSavings.MEMORY_LIMIT_FALLS);
            addIf(size != null && ends.size() == 1, risks, WorkloadSavings.SINGLE_REPLICA);
            addIf(wasLatelyOomKilled(end.pod()), risks, WorkloadSavings.RECENT_OOM);
        }
        addIf(shortHistory, risks, WorkloadSavings.SHORT_HISTORY);
        return List.copyOf(risks);
    }

    private boolean nowOrEventually(Function<Instant, Optional<UpdateNeed>> need) {
        return need.apply(now).or(() -> need.apply(now.plus(EVENTUALLY))).isPresent();
    }

    private boolean isApplied(Vpa vpa) {
        return config.namespaces().includes(vpa.namespace())
                && UpdateMode.of(vpa).map(UpdateMode::updatesRunningPods).orElse(true);
    }

    private List<String> reasonsHolding(Vpa vpa, List<Pod> pods) {
        return Stream.concat(Stream.of(Target.of(vpa)), pods.stream().map(Target::of))
                .flatMap(target -> lastingHolds.getOrDefault(target, List.of()).stream())
                .map(Hold::reason)
                .toList();
    }

    private boolean wasLatelyOomKilled(Pod pod) {
        return pod.containers().stream()
                .map(Container::latestOom)
                .anyMatch(oom -> oom != null && oom.finished().isAfter(now.minus(RECENT)));
    }

    private Map<String, String> labels(TopOwner top, List<Pod> pods) {
        var labels = new HashMap<String, String>();
        pods.forEach(pod -> pod.labels().forEach(labels::putIfAbsent));
        Optional.ofNullable(view.get(Kinds.WORKLOAD, top.id()))
                .map(Workload::labels)
                .ifPresent(own -> own.forEach(labels::putIfAbsent));
        Optional.ofNullable(view.get(Kinds.NAMESPACE, top.namespace()))
                .map(Namespace::labels)
                .ifPresent(own -> own.forEach(labels::putIfAbsent));
        return labels;
    }

    private static boolean lowersAMemoryLimit(NewSize size) {
        return size.pod().containers().stream()
                .anyMatch(container -> Amounts.of(size.after(container).limits(), Resources.MEMORY)
                        < Amounts.of(container.current().limits(), Resources.MEMORY));
    }

    private static boolean hasLowConfidence(Vpa vpa) {
        return vpa.conditions().stream()
                .anyMatch(condition -> condition.type().equals("LowConfidence")
                        && condition.status().equals("True"));
    }

    /** A VPA in mode Off with no policy, so that a workload that has none is sized by the same rules. */
    private static Vpa adviser(TopOwner top) {
        return new Vpa(
                top.namespace(),
                top.name(),
                "",
                null,
                0,
                new Owner("", top.kind(), top.name(), ""),
                UpdateMode.OFF.label(),
                null,
                null,
                List.of(),
                List.of(),
                null,
                List.of());
    }

    private static void addIf(boolean applies, Set<String> risks, String risk) {
        if (applies) {
            risks.add(risk);
        }
    }
}
