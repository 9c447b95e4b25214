package io.trimtab.recommender.internal.decide;

import io.trimtab.common.action.Action;
import io.trimtab.common.action.Command;
import io.trimtab.common.action.Hold;
import io.trimtab.common.action.Outcome;
import io.trimtab.common.action.Target;
import io.trimtab.common.action.Verdict;
import io.trimtab.common.bus.Shards;
import io.trimtab.common.decide.Context;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.decide.Rules;
import io.trimtab.common.internal.usage.RecommendationNotes;
import io.trimtab.common.internal.usage.UsageBatch;
import io.trimtab.common.internal.usage.VpaCheckpoints;
import io.trimtab.common.internal.usage.VpaStatus;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Stored;
import io.trimtab.common.model.Unknown;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.view.Change;
import io.trimtab.common.view.Index;
import io.trimtab.common.view.View;
import io.trimtab.recommender.internal.model.OomKill;
import io.trimtab.sizing.internal.vpa.VpaOwnership;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides each served VPA when a poll arrives, when its spec changes, and at once when one of its pods is OOM-killed. */
final class RecommenderRules implements Rules {
    private final RecommenderConfig config;
    private final Context context;
    private final View view;
    private final VpaOwnership ownership;
    private final TrackerLoader loader;
    private final RecommenderMetrics metrics;
    private final Map<String, VpaTracker> trackers = new HashMap<>();
    private final Map<String, NamespaceUsage> usage = new HashMap<>();
    /** Caught as they show, since the pod may be gone by its VPA's turn. */
    private final Map<String, List<OomKill>> kills = new HashMap<>();

    RecommenderRules(RecommenderConfig config, Context context, HistoryFetcher fetcher, RecommenderMetrics metrics) {
        this.config = config;
        this.context = context;
        this.metrics = metrics;
        view = context.view();
        ownership = VpaOwnership.ofNewPods(view);
        loader = new TrackerLoader(context, fetcher);
    }

    @Override
    public Collection<String> keys() {
        return view.all(Kinds.VPA).stream()
                .filter(config.scope()::serves)
                .map(Vpa::id)
                .sorted()
                .toList();
    }

    @Override
    public void changed(Change change) {
        Stored after = change.after();
        for (Stored side : change.sides()) {
            if (side instanceof UsageBatch batch) {
                usage.remove(batch.namespace());
            } else if (side instanceof VpaCheckpoints
                    || (side instanceof Vpa vpa && config.scope().serves(vpa))) {
                context.wake(side.id());
            } else if (side instanceof Unknown unknown && unknown.is(Kinds.VPA)) {
                context.wake(unknown.objectId());
            }
        }
        if (after instanceof UsageBatch batch && batch.isLast()) {
            metrics.polled(batch);
            served(view.find(Index.VPAS_BY_NAMESPACE, batch.namespace()).stream())
                    .forEach(context::wake);
        } else if (after instanceof Pod pod) {
            noteKills(pod, (Pod) change.before());
        }
    }

    @Override
    public Decision decide(String key, Instant now) {
        long began = System.nanoTime();
        Vpa vpa = view.get(Kinds.VPA, key);
        if (vpa == null || !config.scope().serves(vpa)) {
            trackers.remove(key);
            kills.remove(key);
            loader.forget(key);
            metrics.forget(key);
            // Another recommender's checkpoints will be newer than anything kept here, should the VPA come back.
            return vpa == null ? absent(key, now) : Decision.NOTHING;
        }
        var decision = new Decision.Builder();
        Round round = round(vpa, now);
        VpaTracker tracker = trackers.get(key);
        if (tracker == null || !tracker.workload().equals(TrackerLoader.workloadOf(vpa))) {
            tracker = loader.load(round, decision).orElse(null);
        }
        VpaStatus status = VpaStatus.of(vpa);
        if (tracker != null) {
            trackers.put(key, tracker);
            status = tracker.decide(
                    round,
                    usage.computeIfAbsent(vpa.namespace(), namespace -> NamespaceUsage.of(view, namespace)),
                    Objects.requireNonNullElse(kills.remove(key), List.of()),
                    config.scope().checkpoints() ? view.get(VpaCheckpoints.KIND, key) : null,
                    decision);
        }
        metrics.decided(round, status, tracker == null ? 0 : tracker.containers(), System.nanoTime() - began);
        return decision.build();
    }

    @Override
    public Target subject(String key) {
        Vpa vpa = view.get(Kinds.VPA, key);
        return vpa == null ? target(key, "") : Target.of(vpa);
    }

    /** No view shows a checkpoint, so its outcome is all that there is to wait for. */
    @Override
    public Duration effectTimeout(Action action) {
        return action.command().variant().isEmpty() ? Rules.super.effectTimeout(action) : Duration.ZERO;
    }

    @Override
    public void finished(Outcome outcome) {
        VpaTracker tracker = trackers.get(outcome.order().key());
        Verdict.Result result = outcome.verdict().result();
        if (tracker != null && (result == Verdict.Result.APPLIED || result == Verdict.Result.DRY_RUN)) {
            tracker.confirmed(outcome.order().action());
        }
    }

    private Round round(Vpa vpa, Instant now) {
        List<Pod> pods =
                ownership.podsOf(vpa).stream().filter(pod -> !pod.isPending()).toList();
        String unsupported = pods.isEmpty()
                ? ownership
                        .obstacle(vpa)

                        // A rival VPA is no reason not to advise.
                        .filter(obstacle -> !obstacle.reason().equals("OtherVpa"))
                        .map(Hold::message)
                        .orElse(null)
                : null;
        return new Round(config, vpa, pods, unsupported, now);
    }

    private void noteKills(Pod pod, @Nullable Pod before) {
        List<OomKill> shown = OomKill.in(pod);
        if (shown.isEmpty() || (before != null && shown.equals(OomKill.in(before)))) {
            return;
        }
        served(ownership.owners().vpasAbove(pod.namespace(), pod.owner()).stream())
                .forEach(key -> {
                    // A VPA that is still waiting for its history finds the kills in its pods afterwards.
                    if (trackers.containsKey(key)) {
                        kills.computeIfAbsent(key, first -> new ArrayList<>()).addAll(shown);
                        context.wake(key);
                    }
                });
    }

    /** Keeps the history of a VPA that cannot be read, and for a while that of one that was deleted. */
    private Decision absent(String key, Instant now) {
        var decision = new Decision.Builder();
        for (ServedVpa served : context.memos(key, ServedVpa.KIND)) {
            Unknown unreadable = view.unknown(Kinds.VPA, key);
            ServedVpa kept = unreadable == null ? served.gone(now) : served;
            Instant end = Objects.requireNonNullElse(kept.goneSince(), now).plus(config.deleteAfter());
            List<SavedHistory> histories = context.memos(key, SavedHistory.KIND);
            if (unreadable != null || now.isBefore(end)) {
                decision.remember(kept).lookAgain(unreadable == null ? end : null);
                histories.forEach(decision::remember);
                context.memos(key, RecommendationNotes.KIND).forEach(decision::remember);
            } else if (config.scope().checkpoints()) {
                histories.forEach(history -> decision.act(new Action(
                        target(key, served.uid()),
                        new Command.DeleteCheckpoint(history.checkpoint()),
                        "VpaDeleted",
                        "the VPA of the checkpoint %s is gone".formatted(history.checkpoint()))));
            }
        }
        return decision.build();
    }

    private Stream<String> served(Stream<Vpa> vpas) {
        return vpas.filter(config.scope()::serves).map(Vpa::id);
    }

    private static Target target(String key, String uid) {
        String namespace = Shards.routeOf(key);
        return new Target(Target.VPA, namespace, key.substring(namespace.length() + 1), uid);
    }
}
