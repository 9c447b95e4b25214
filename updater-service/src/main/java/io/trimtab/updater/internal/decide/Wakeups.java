package io.trimtab.updater.internal.decide;

import io.trimtab.common.bus.Shards;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.internal.model.Hpa;
import io.trimtab.common.internal.model.Pdb;
import io.trimtab.common.internal.rules.BudgetRetries;
import io.trimtab.common.model.Api;
import io.trimtab.common.model.Cnr;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.LimitRange;
import io.trimtab.common.model.Namespace;
import io.trimtab.common.model.Node;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.Nrt;
import io.trimtab.common.model.Owner;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Quota;
import io.trimtab.common.model.Source;
import io.trimtab.common.model.Stored;
import io.trimtab.common.model.Unknown;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.model.Workload;
import io.trimtab.common.rules.Owners;
import io.trimtab.common.view.Change;
import io.trimtab.common.view.Index;
import io.trimtab.common.view.View;
import io.trimtab.sizing.internal.guards.FitGuard;
import io.trimtab.sizing.internal.vpa.HoldReason;
import io.trimtab.sizing.internal.vpa.UnreadableObjects;
import io.trimtab.updater.internal.pacing.DisruptionBudgets;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells which VPAs a change touches. The Lease, quotas, nodes and reports change all the time, and wake only the VPAs that
 * they hold back: any other consults them afresh before it acts. What is held back is learnt anew from each decision.
 */
final class Wakeups {
    private final View view;
    private final Owners owners;
    private final DisruptionBudgets budgets;
    private final Consumer<String> wake;
    private final Map<String, Set<String>> onBudget = new HashMap<>();
    private final Set<String> onLease = new TreeSet<>();
    private final Map<String, Set<String>> onQuota = new HashMap<>();
    private final Map<String, FitGuard> onNodes = new TreeMap<>();

    Wakeups(View view, DisruptionBudgets budgets, Consumer<String> wake) {
        this.budgets = budgets;
        this.view = view;
        this.owners = new Owners(view);
        this.wake = wake;
    }

    void decided(String key, Decision decision, @Nullable FitGuard fit) {

        onLease.remove(key);
        track(onQuota, key, decision.holds().stream().anyMatch(HoldReason.QUOTA_EXCEEDED::explains));
        track(onBudget, key, decision.holds().stream().anyMatch(HoldReason.POD_DISRUPTION_BUDGET::explains));
        onNodes.compute(key, (same, before) -> fit != null && fit.hasBlocked() ? fit : null);
        if (decision.holds().stream().anyMatch(HoldReason.ADMISSION_CONTROLLER_DOWN::explains)) {
            onLease.add(key);
        }
    }

    /** For a start, when it is not known which budgets have eased since their last refusal. */
    void easeOpenBudgets() {
        BudgetRetries.easedAtStart(view)
                .forEach(budget -> view.find(Index.VPAS_BY_NAMESPACE, budget.namespace())
                        .forEach(vpa -> budgets.ease(vpa.id(), budget)));
    }

    void quotaChanged(String namespace) {
        onQuota.getOrDefault(namespace, Set.of()).forEach(wake);
    }

    void changed(Change change) {
        if (change.kind().equals(Kinds.API)) {
            if (change.sides().stream()
                            .filter(side -> side instanceof Api api && api.scale() != null)
                            .count()
                    == 1) {
                wakeAll(view.all(Kinds.VPA));
            }
            return;
        }
        BudgetRetries.easedBy(change)
                .ifPresent(budget -> view.find(Index.VPAS_BY_NAMESPACE, budget.namespace()).stream()
                        .filter(vpa -> budgets.ease(vpa.id(), budget))
                        .forEach(vpa -> wake.accept(vpa.id())));
        if (change.before() instanceof Source before
                && change.after() instanceof Source after
                && !before.off().equals(after.off())) {
            wakeAll(view.all(Kinds.VPA));
        }
        change.sides().forEach(this::touched);
    }

    private static void track(Map<String, Set<String>> byNamespace, String key, boolean waits) {
        if (waits) {
            byNamespace
                    .computeIfAbsent(Shards.routeOf(key), first -> new TreeSet<>())
                    .add(key);
        } else {
            byNamespace.computeIfPresent(
                    Shards.routeOf(key), (same, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
        }
    }

    private void touched(Stored object) {
        if (object instanceof Pod pod) {
            wakeAll(owners.vpasAbove(pod.namespace(), pod.owner()));
        } else if (object instanceof Vpa vpa) {
            wake.accept(vpa.id());
            wakeAll(owners.vpasOn(Owners.id(vpa.namespace(), vpa.target())));
        } else if (object instanceof Workload workload) {
            workloadChanged(workload.id());
            wakeAll(owners.vpasAbove(workload.namespace(), workload.owner()));
        } else if (AdmissionLease.isSignOfLife(object)) {
            onLease.forEach(wake);
        } else if (object instanceof Quota quota) {
            quotaChanged(quota.namespace());
        } else if (object instanceof Hpa hpa) {
            wakeAll(owners.vpasOn(Owners.id(hpa.namespace(), hpa.target())));
        } else if (object instanceof Pdb budget) {
            onBudget.getOrDefault(budget.namespace(), Set.of()).forEach(wake);
        } else if (object instanceof LimitRange range) {
            wakeAll(view.find(Index.VPAS_BY_NAMESPACE, range.namespace()));
        } else if (object instanceof Namespace namespace) {
            wakeAll(view.find(Index.VPAS_BY_NAMESPACE, namespace.name()));
        } else if (object instanceof Node || object instanceof Cnr || object instanceof NodeFacts) {
            nodeChanged(object.id());
        } else if (object instanceof Nrt report) {
            nodeChanged(report.name());
        } else if (object instanceof Unknown unknown) {
            unreadable(unknown);
        }
    }

    private void unreadable(Unknown unknown) {
        if (unknown.is(Kinds.VPA)) {
            wake.accept(unknown.objectId());
        } else if (unknown.is(Kinds.WORKLOAD)) {
            workloadChanged(unknown.objectId());
        } else if (unknown.is(Kinds.LIMIT_RANGE) || unknown.is(Kinds.QUOTA) || unknown.is(Kinds.HPA)) {
            wakeAll(view.find(Index.VPAS_BY_NAMESPACE, unknown.route()));
        } else if (unknown.is(Kinds.NAMESPACE)) {
            wakeAll(view.find(Index.VPAS_BY_NAMESPACE, unknown.objectId()));
        } else if (unknown.is(Kinds.LEASE)) {
            onLease.forEach(wake);
        } else if (unknown.is(Kinds.NODE) || unknown.is(Kinds.CNR) || unknown.is(Kinds.NRT)) {
            nodeChanged(unknown.route());
        }
        UnreadableObjects.namesake(unknown)
                .ifPresent(name -> Workload.BUILT_IN_KINDS.forEach(
                        kind -> wakeAll(owners.vpasAbove(unknown.route(), new Owner("", kind, name, "")))));
    }

    /** Whether its children are top owners depends on it too. */
    private void workloadChanged(String id) {
        wakeAll(owners.vpasOn(id));
        owners.children(id).forEach(child -> wakeAll(owners.vpasOn(child.id())));
    }

    private void nodeChanged(String node) {
        onNodes.forEach((key, fit) -> {
            if (fit.isAffectedBy(node)) {
                wake.accept(key);
            }
        });
    }

    private void wakeAll(Collection<Vpa> vpas) {
        vpas.forEach(vpa -> wake.accept(vpa.id()));
    }
}
