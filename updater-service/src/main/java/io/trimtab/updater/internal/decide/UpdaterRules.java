package io.trimtab.updater.internal.decide;

import io.trimtab.common.Text;
import io.trimtab.common.action.Action;
import io.trimtab.common.action.Command;
import io.trimtab.common.action.Hold;
import io.trimtab.common.action.Order;
import io.trimtab.common.action.Outcome;
import io.trimtab.common.action.Target;
import io.trimtab.common.action.Verdict;
import io.trimtab.common.bus.Shards;
import io.trimtab.common.decide.Attempt;
import io.trimtab.common.decide.Context;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.decide.Effects;
import io.trimtab.common.decide.Memo;
import io.trimtab.common.decide.Rules;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Unknown;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.model.Workload;
import io.trimtab.common.view.Change;
import io.trimtab.common.view.View;
import io.trimtab.sizing.internal.VpaSizing;
import io.trimtab.sizing.internal.guards.QuotaIncrease;
import io.trimtab.sizing.internal.guards.QuotaLedger;
import io.trimtab.sizing.internal.policy.Undo;
import io.trimtab.sizing.internal.vpa.HoldReason;
import io.trimtab.sizing.internal.vpa.UnreadableObjects;
import io.trimtab.sizing.internal.vpa.VpaOwnership;
import io.trimtab.updater.internal.pacing.Attempts;
import io.trimtab.updater.internal.pacing.DisruptionBudgets;
import io.trimtab.updater.internal.pacing.OpenEviction;
import io.trimtab.updater.internal.pacing.PodActions;
import io.trimtab.updater.internal.pacing.ReplicaGroup;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides one VPA at a time. A key is the VPA's {@code namespace/name}. */
public final class UpdaterRules implements Rules {
    private static final Logger LOG = LoggerFactory.getLogger(UpdaterRules.class);

    /** An eviction counts until the view shows it. This bound keeps a lost one from blocking its group for ever. */
    private static final Duration EVICTION_SHOWS_WITHIN = Duration.ofHours(1);

    private final UpdaterConfig config;
    private final Context context;
    private final View view;
    private final UpdaterListener listener;
    private final VpaOwnership ownership;
    private final QuotaLedger quota;
    private final Wakeups wakeups;
    private final BiFunction<DecisionInput, Decision.Builder, DecisionHook> hooks;
    private final DisruptionBudgets budgets;
    /** Those that were logged last, so that each is logged once. */
    private List<String> warnings = List.of();
    /** By key, until its next decision: the pods whose eviction was turned down. If one of them goes, that was not the updater. */
    private final Map<String, Set<String>> spared = new HashMap<>();

    public UpdaterRules(
            UpdaterConfig config,
            Context context,
            UpdaterListener listener,
            BiFunction<DecisionInput, Decision.Builder, DecisionHook> hooks) {
        this.hooks = hooks;
        this.config = config;
        this.context = context;
        this.view = context.view();
        this.listener = listener;
        this.ownership = VpaOwnership.ofRunningPods(view);
        this.quota = new QuotaLedger();
        this.budgets = new DisruptionBudgets(context);
        this.wakeups = new Wakeups(view, budgets, this::wake);
        Stream.concat(context.memos(Attempt.KIND).stream(), context.memos(OpenEviction.KIND).stream())
                .map(Memo::key)
                .distinct()
                .forEach(key -> quota.set(
                        key,
                        VpaMemory.of(key, context, Set.of(), UnaryOperator.identity())
                                .rise(view)));
        if (context.live()) {
            wakeups.easeOpenBudgets();
            logWarnings();
        }
        listener.started();
    }

    @Override
    public Collection<String> keys() {
        Stream<String> unreadable = view.all(Kinds.UNKNOWN).stream()
                .filter(unknown -> unknown.is(Kinds.VPA))
                .map(Unknown::objectId);
        return Stream.concat(view.all(Kinds.VPA).stream().map(Vpa::id), unreadable)
                .filter(this::serves)
                .sorted()
                .toList();
    }

    @Override
    public void changed(Change change) {
        wakeups.changed(change);
        if (change.kind().equals(Kinds.SOURCE)) {
            logWarnings();
        }
    }

    @Override
    public Decision decide(String key, Instant now) {
        return listener.deciding(() -> {
            QuotaIncrease promised = quota.of(key);
            Decision decision = look(key, now);
            if (quota.of(key).isAnywhereBelow(promised)) {
                wakeups.quotaChanged(Shards.routeOf(key));
            }
            return decision;
        });
    }

    @Override
    public Target subject(String key) {
        Vpa vpa = view.get(Kinds.VPA, key);
        return vpa == null
                ? new Target(Target.VPA, Shards.routeOf(key), key.substring(key.indexOf('/') + 1), "")
                : Target.of(vpa);
    }

    @Override
    public boolean tookEffect(Action action, View current) {
        Pod pod = current.get(Kinds.POD, action.target().podId());
        Command.ResizePod resize = PodActions.resizeOf(action).orElse(null);
        if (pod != null && resize != null) {
            return Attempts.hasEnded(resize, pod);
        }
        return Effects.shown(action, current);
    }

    @Override
    public boolean mayRetryNow(Attempt attempt) {
        return budgets.mayRetryNow(attempt);
    }

    @Override
    public Duration effectTimeout(Action action) {
        return PodActions.isResize(action) ? config.interval() : EVICTION_SHOWS_WITHIN;
    }

    @Override
    public void finished(Outcome outcome) {
        Order order = outcome.order();
        Verdict.Result result = outcome.verdict().result();
        boolean settled = context.attempts(order.key()).stream()
                .noneMatch(
                        attempt -> attempt.action().slot().equals(order.action().slot()) && attempt.isPending());
        if (PodActions.isEviction(order.action())
                && settled
                && (result == Verdict.Result.REFUSED || result == Verdict.Result.DRY_RUN)) {
            spared.computeIfAbsent(order.key(), first -> new HashSet<>())
                    .add(order.action().target().podId());
            context.wake(order.key());
        }
        listener.finished(outcome);
    }

    private Decision look(String key, Instant now) {
        VpaMemory memory = VpaMemory.of(
                key,
                context,
                Objects.requireNonNullElse(spared.remove(key), Set.of()),
                backoffs -> budgets.standing(key, backoffs));
        Vpa vpa = serves(key) ? view.get(Kinds.VPA, key) : null;
        if (vpa == null || (ownership.isIdle(vpa) && !Undo.isAsked(vpa))) {
            Unknown unknown = serves(key) ? view.unknown(Kinds.VPA, key) : null;
            return withoutPods(
                    key,
                    memory,
                    unknown == null
                            ? Decision.NOTHING
                            : memory.untouched().hold(invalid(key, unknown)).build());
        }
        Instant nextLook = nextLook(now);
        var unreadables = new UnreadableObjects(view);
        Optional<Hold> obstacle = ownership
                .obstacle(vpa)
                .or(() -> unreadables
                        .first(Kinds.LIMIT_RANGE, vpa.namespace())
                        .or(() -> unreadables.first(Kinds.HPA, vpa.namespace()))
                        .map(unknown -> invalid(key, unknown)));
        if (obstacle.isPresent()) {
            return withoutPods(
                    key,
                    memory,
                    memory.untouched().hold(obstacle.get()).lookAgain(nextLook).build());
        }
        List<Workload> family = ownership.family(vpa);
        var decision = new Decision.Builder().lookAgain(nextLook);
        unreadables.within(vpa, family).forEach(decision::hold);
        ownership.podsOutOfReach(vpa, family.get(0)).ifPresent(decision::hold);
        List<ReplicaGroup> groups = ReplicaGroup.of(ownership.owners(), family, config.evictionTolerance());
        var input = new DecisionInput(config, context, new VpaSizing(config.sizing(), view, vpa), groups, memory, now);
        VpaDecision.Result result = new VpaDecision(input, quota, hooks.apply(input, decision), decision).decide();
        wakeups.decided(key, result.decision(), result.fit());
        listener.decided(key, result.figures(), now);
        return result.decision();
    }

    /** On a whole second, so that one wake-up serves many VPAs. */
    private Instant nextLook(Instant now) {
        Instant due = now.plus(config.interval());
        return config.interval().toSeconds() < 10 ? due : due.truncatedTo(ChronoUnit.SECONDS);
    }

    private Decision withoutPods(String key, VpaMemory memory, Decision decision) {
        quota.set(key, memory.attempts().increaseOfResizes(view));
        wakeups.decided(key, decision, null);
        listener.idle(key, view.get(Kinds.VPA, key) == null && view.unknown(Kinds.VPA, key) == null);
        return decision;
    }

    private void logWarnings() {
        List<String> current = config.sizing().warnings(view);
        current.stream()
                .filter(warning -> !warnings.contains(warning))
                .forEach(warning -> LOG.warn("{}", Text.printable(warning)));
        warnings = current;
    }

    private Hold invalid(String key, Unknown unknown) {
        return HoldReason.INVALID_OBJECT.on(subject(key), unknown.describe());
    }

    private boolean serves(String key) {
        return config.sizing().namespaces().includes(Shards.routeOf(key));
    }

    private void wake(String key) {
        if (serves(key)) {
            context.wake(key);
        }
    }
}
