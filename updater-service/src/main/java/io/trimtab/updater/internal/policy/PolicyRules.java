package io.trimtab.updater.internal.policy;

import io.trimtab.common.action.Action;
import io.trimtab.common.action.Outcome;
import io.trimtab.common.action.Target;
import io.trimtab.common.bus.Shards;
import io.trimtab.common.decide.Attempt;
import io.trimtab.common.decide.Context;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.decide.Rules;
import io.trimtab.common.internal.policy.ManagedVpa;
import io.trimtab.common.internal.policy.PolicyAnnotations;
import io.trimtab.common.internal.policy.TrimPolicy;
import io.trimtab.common.model.Api;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Namespace;
import io.trimtab.common.model.Owner;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Source;
import io.trimtab.common.model.Stored;
import io.trimtab.common.model.Unknown;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.model.Workload;
import io.trimtab.common.rules.Owners;
import io.trimtab.common.view.Change;
import io.trimtab.common.view.Index;
import io.trimtab.common.view.View;
import io.trimtab.sizing.internal.policy.Policies;
import io.trimtab.sizing.internal.policy.Undo;
import io.trimtab.updater.internal.decide.DecisionHook;
import io.trimtab.updater.internal.decide.DecisionInput;
import io.trimtab.updater.internal.decide.UpdaterConfig;
import io.trimtab.updater.internal.decide.UpdaterListener;
import io.trimtab.updater.internal.decide.UpdaterRules;
import io.trimtab.updater.internal.pacing.DisruptionBudgets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The updater's rules with policies. A key of two parts is a VPA's, and goes to {@link UpdaterRules}. One of three parts is a
 * workload's that may need a managed VPA, or a policy's for its status.
 */
public final class PolicyRules implements Rules {
    private final Context context;
    private final View view;
    private final UpdaterConfig config;
    private final Rules vpas;
    private final ManagedVpas managed;
    private final PolicyStatuses statuses;
    private final TopWorkloads workloads;
    private final WindowCache windows = new WindowCache();
    private final SnapshotBudgets budgets = new SnapshotBudgets();

    public PolicyRules(UpdaterConfig config, Context context, UpdaterListener listener) {
        this.context = context;
        this.view = context.view();
        this.config = config;
        this.vpas = new UpdaterRules(config, context, listener, this::hook);
        this.managed = new ManagedVpas(view, context.live(), config.platform(), config.recommender());
        this.statuses = new PolicyStatuses(context, this::serves);
        this.workloads = new TopWorkloads(view);
    }

    @Override
    public Collection<String> keys() {
        var others = new TreeSet<String>();
        Collection<TrimPolicy> policies = view.all(Kinds.POLICY);
        policies.forEach(policy -> others.addAll(statuses.keys(policy)));
        if (policies.stream().anyMatch(policy -> policy.spec().manage() != null)) {
            namespaces().filter(this::manages).forEach(namespace -> others.addAll(workloads.in(namespace)));
        }
        view.all(Kinds.VPA).forEach(vpa -> targetIfManaged(vpa).ifPresent(others::add));
        return Stream.concat(vpas.keys().stream(), others.stream()).toList();
    }

    @Override
    public void changed(Change change) {
        vpas.changed(change);
        Stored before = change.before();
        Stored after = change.after();
        if (before instanceof TrimPolicy was && after instanceof TrimPolicy is && was.hasRulesOf(is)) {
            statuses.keys(is).forEach(context::wake);
        } else if (!(before instanceof Pod was && after instanceof Pod is && selectsAlike(was, is))) {
            change.sides().forEach(side -> touched(side, before == null || after == null));
        }
    }

    @Override
    public Decision decide(String key, Instant now) {
        if (isVpa(key)) {
            return acknowledging(key, vpas.decide(key, now));
        }
        if (PolicyStatuses.isKey(key)) {
            return statuses.decide(key, now);
        }
        return serves(Shards.routeOf(key)) ? managed.decide(key) : Decision.NOTHING;
    }

    @Override
    public Target subject(String key) {
        if (isVpa(key)) {
            return vpas.subject(key);
        }
        // A workload's key has the same form.
        return PolicyStatuses.subject(key);
    }

    @Override
    public boolean tookEffect(Action action, View current) {
        return vpas.tookEffect(action, current);
    }

    @Override
    public boolean mayRetryNow(Attempt attempt) {
        return DisruptionBudgets.isRefusalByPolicy(attempt.verdict())
                ? budgetsHaveChanged(attempt.action())
                : vpas.mayRetryNow(attempt);
    }

    @Override
    public Duration effectTimeout(Action action) {
        return action.target().kind().equals(Target.POD) ? vpas.effectTimeout(action) : config.interval();
    }

    @Override
    public void finished(Outcome outcome) {
        if (outcome.order().action().target().kind().equals(Target.POD)) {
            vpas.finished(outcome);
        }
    }

    /** Whether a budget that the action drew on has been changed or removed, or no longer selects its pods. */
    private boolean budgetsHaveChanged(Action action) {
        Target target = action.target();
        Policies policies = Policies.in(view, target.namespace(), true);
        Stream<Map<String, String>> labels = target.kind().equals(Target.POD)
                ? Stream.ofNullable(view.get(Kinds.POD, target.podId())).map(Pod::labels)
                : workloads.labels(workloads.get(Workload.id(target.namespace(), target.kind(), target.name())));
        return labels.noneMatch(
                each -> SnapshotBudgets.of(policies.selecting(each)).containsAll(action.budgets()));
    }

    private DecisionHook hook(DecisionInput input, Decision.Builder decision) {
        Vpa vpa = input.vpa();
        Policies policies = Policies.in(view, vpa.namespace(), context.live());
        return policies.isEmpty() && !Undo.isAsked(vpa) && !vpa.annotations().containsKey(PolicyAnnotations.CHANGE)
                ? DecisionHook.NONE
                : new PolicyHook(input, policies, budgets, windows, decision);
    }

    private Decision acknowledging(String key, Decision decision) {
        Vpa vpa = view.get(Kinds.VPA, key);
        if (vpa == null || vpa.annotations().isEmpty() || !context.live() || !serves(vpa.namespace())) {
            return decision;
        }
        var actions = new ArrayList<>(VpaMarks.acknowledgements(vpa));
        actions.addAll(decision.actions());
        return new Decision(actions, decision.holds(), decision.memos(), decision.lookAgain());
    }

    private void touched(Stored object, boolean cameOrWent) {
        if (object instanceof Pod pod) {
            workloadChanged(pod.namespace(), pod.owner());
        } else if (object instanceof Workload workload) {
            workloadChanged(workload.namespace(), new Owner("", workload.kind(), workload.name(), ""));
        } else if (object instanceof Vpa vpa) {
            String target = Owners.id(vpa.namespace(), vpa.target());
            if (target != null && (ManagedVpa.is(vpa) || manages(vpa.namespace()) || hasManagedVpa(target))) {
                context.wake(target);
            }
        } else if (object instanceof TrimPolicy policy) {
            windows.clear();
            statuses.recount(policy);
            policyChanged(policy.namespace());
        } else if (object instanceof Namespace namespace) {
            view.all(Kinds.POLICY).stream()
                    .filter(policy -> policy.namespace().isEmpty())
                    .forEach(policy -> statuses.recount(policy, namespace.name()));
            wakeWorkloads(namespace.name());
        } else if (object instanceof Unknown unknown && unknown.is(Kinds.POLICY)) {
            policyChanged(unknown.objectId().contains("/") ? Shards.routeOf(unknown.objectId()) : "");
        } else if (object instanceof Unknown unknown && unknown.is(Kinds.VPA) && cameOrWent) {
            wakeWorkloads(unknown.route());
        } else if (object instanceof Source || object instanceof Api) {
            namespaces().forEach(this::wakeWorkloads);
        }
    }

    private void workloadChanged(String namespace, @Nullable Owner owner) {
        if (view.all(Kinds.POLICY).isEmpty() || !serves(namespace)) {
            return;
        }
        List<TrimPolicy> policies = Policies.in(view, namespace, context.live()).all();
        policies.forEach(policy -> statuses.recount(policy, namespace));
        if (policies.stream().anyMatch(policy -> policy.spec().manage() != null || policy.problem() != null)) {
            String top = Owners.id(namespace, workloads.above(namespace, owner));
            if (top != null) {
                context.wake(top);
            }
        }
    }

    /** @param scope a namespace, or empty for all */
    private void policyChanged(String scope) {
        (scope.isEmpty() ? namespaces() : Stream.of(scope).filter(this::serves)).forEach(namespace -> {
            view.find(Index.VPAS_BY_NAMESPACE, namespace).forEach(vpa -> context.wake(vpa.id()));
            wakeWorkloads(namespace);
        });
    }

    private void wakeWorkloads(String namespace) {
        if (manages(namespace)) {
            workloads.in(namespace).forEach(context::wake);
        }
        view.find(Index.VPAS_BY_NAMESPACE, namespace)
                .forEach(vpa -> targetIfManaged(vpa).ifPresent(context::wake));
    }

    /** A snapshot may lack the Namespaces themselves. */
    private Stream<String> namespaces() {
        return view.all(Kinds.WORKLOAD).stream()
                .map(Workload::namespace)
                .distinct()
                .filter(this::serves)
                .sorted();
    }

    private boolean manages(String namespace) {
        return Policies.in(view, namespace, context.live()).all().stream()
                .anyMatch(policy -> policy.spec().manage() != null);
    }

    private boolean hasManagedVpa(String workloadId) {
        return new Owners(view).vpasOn(workloadId).stream().anyMatch(ManagedVpa::is);
    }

    private static Optional<String> targetIfManaged(Vpa vpa) {
        return Optional.ofNullable(ManagedVpa.is(vpa) ? Owners.id(vpa.namespace(), vpa.target()) : null);
    }

    private boolean serves(String namespace) {
        return config.sizing().namespaces().includes(namespace);
    }

    private static boolean selectsAlike(Pod one, Pod other) {
        return one.labels().equals(other.labels()) && Objects.equals(one.owner(), other.owner());
    }

    private static boolean isVpa(String key) {
        return key.indexOf('/') == key.lastIndexOf('/');
    }
}
