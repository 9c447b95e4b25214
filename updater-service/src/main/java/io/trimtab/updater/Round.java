package io.trimtab.updater;

import io.trimtab.common.action.Action;
import io.trimtab.common.action.Hold;
import io.trimtab.common.decide.Context;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.view.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** One look at one VPA: it ends boosts, then resizes, then evicts. A pod that is held spends nothing. */
final class Round {
    private static final List<Reason> WARNED_OF =
            List.of(Reason.FITS_NO_NODE, Reason.QUOTA_EXCEEDED, Reason.REPLACEMENT_UNCHANGED);

    /** @param fit knows which changes to nodes could alter the decision */
    record Result(Decision decision, RoundFigures figures, FitGuard fit) {}

    private final Decision.Builder decision;
    private final Set<String> warned = new HashSet<>();
    private final Config config;
    private final Context context;
    private final Vpa vpa;
    private final Mode mode;
    private final List<Pod> pods;
    private final Instant now;
    private final Attempts attempts;
    private final Map<String, RefusedSizes> refused;
    private final Survey survey;
    private final Guards guards;
    private final Pacing pacing;

    /** @param decision what is decided already */
    Round(
            Config config,
            Context context,
            QuotaLedger quota,
            Vpa vpa,
            List<Group> groups,
            History history,
            Instant now,
            Decision.Builder decision) {
        View view = context.view();
        var sizer = new Sizer(vpa, view);
        var loop = new LoopGuard(vpa, history, view, now);
        this.decision = decision;
        this.config = config;
        this.context = context;
        this.vpa = vpa;
        this.now = now;
        mode = Mode.of(vpa).orElseThrow();
        pods = groups.stream().flatMap(group -> group.live().stream()).toList();
        attempts = history.attempts();
        refused = RefusedSizes.of(vpa.id(), history.refusedSizes(), pods, attempts, view);
        survey = new Survey(config, vpa, mode, sizer, groups, now, decision);
        guards = new Guards(config, context, vpa, sizer, new FitGuard(config, view), quota, loop);
        pacing = new Pacing(history.pushbacks(), survey.waiting(), attempts);

        groups.forEach(group -> group.live().stream().filter(attempts::isSpent).forEach(group::spend));
        loop.review(groups, attempts, pod -> survey.need(pod).isPresent());
        if (context.live()) {
            Instant lately = now.minus(config.interval());
            groups.forEach(group -> group.expectBack(loop.vacancies(group, lately), lately));
        }
        quota.set(vpa.id(), attempts.riseOfResizes(view).plus(loop.rise()));
    }

    Result play() {
        List<Update> boostEnds = due(survey.boostEnds());
        List<Update> updates = due(survey.updates());
        if (mode == Mode.IN_PLACE && !config.gates().contains(FeatureGate.IN_PLACE)) {
            String message = "mode InPlace needs InPlace=true in " + UpdaterSettings.FEATURE_GATES.key();
            updates.forEach(update -> hold(update, Reason.FEATURE_GATE_OFF.on(update.pod(), message)));
            updates = List.of();
        }
        int withRoom = (int)
                updates.stream().filter(update -> guards.hasRoom(update, mode)).count();
        if (!boostEnds.isEmpty() || !updates.isEmpty()) {
            carryOut(boostEnds, updates);
        }
        guards.loop().memos().forEach(decision::remember);
        refused.values().forEach(decision::remember);
        pacing.memos()
                .forEach(pushback -> decision.remember(pushback)
                        .lookAgain(now.isBefore(pushback.until()) ? pushback.until() : null));
        Decision decided = decision.build();
        return new Result(decided, RoundFigures.of(mode, pods, withRoom, decided, attempts), guards.fit());
    }

    private List<Update> due(List<Update> wanted) {
        return wanted.stream()
                .filter(update -> !attempts.isAheadOf(update.pod()))
                .sorted(Comparator.comparingInt(update -> pacing.place(update.pod())))
                .toList();
    }

    private void carryOut(List<Update> boostEnds, List<Update> updates) {
        Optional<String> lapse = config.lease().lapse(context.view(), context.live(), now);
        if (lapse.isPresent()) {
            Stream.concat(boostEnds.stream(), updates.stream())
                    .forEach(update -> hold(update, Reason.ADMISSION_CONTROLLER_DOWN.on(update.pod(), lapse.get())));
            return;
        }
        config.lease().expiry(context.view()).ifPresent(decision::lookAgain);
        boostEnds.forEach(this::resize);
        var evictions = new ArrayList<Update>();
        for (Update update : updates) {
            boolean resizes = mode == Mode.IN_PLACE
                    || (mode.resizes() && (update.pod().isPending() || Resizing.of(update.pod()) == null));
            (resizes ? resize(update) : Optional.of(update)).ifPresent(evictions::add);
        }
        evictions.forEach(this::evict);
    }

    /** Returns the update if it takes an eviction instead. */
    private Optional<Update> resize(Update update) {
        Optional<Hold> early = guards.ofAnyResize(update);
        if (early.isPresent()) {
            hold(update, early.get());
            return Optional.empty();
        }
        boolean lowerOnly = mode == Mode.IN_PLACE && update.isOrdinary();
        Optional<String> refusal = Optional.ofNullable(refused.get(update.pod().id()))
                .flatMap(sizes -> sizes.forbid(update.size(), lowerOnly));
        Optional<String> failure = refusal.or(() -> guards.whyResizeCannotWork(update.size()));
        if (failure.isEmpty()) {
            Action action = config.actions().resize(update, vpa, guards.resizeNeedsRoom(update));
            offer(update, action, guards.ofWorkableResize(update), guards::noRoomToResize);
        } else if (mode == Mode.IN_PLACE_OR_RECREATE && update.isOrdinary()) {
            return Optional.of(update.because(failure.get()));
        } else {
            Hold impossible = Reason.RESIZE_IMPOSSIBLE.on(update.pod(), failure.get());
            hold(update, lowerOnly && refusal.isPresent() ? Actions.skipped(impossible) : impossible);
        }
        return Optional.empty();
    }

    private void evict(Update wanted) {
        Pod pod = wanted.pod();
        Resizing resizing = Resizing.of(pod);
        if (resizing != null && !resizing.hasFailed(now)) {
            hold(wanted, resizing.awaited(pod));
            return;
        }
        Update update = resizing == null ? wanted : wanted.because(resizing.describe());
        boolean sent =
                offer(update, config.actions().evict(update, vpa), guards.ofEviction(update), guards::noRoomToEvict);
        if (sent && context.live() && context.view().pause(now) == null) {
            guards.loop().evicting(pod, update.group(), Rise.aboveSpec(update.size()));
        }
    }

    /** Takes the action unless something holds it. Returns whether that sends an order. */
    private boolean offer(
            Update update, Action action, Optional<Hold> guarded, Function<Update, Optional<Hold>> noRoom) {
        Pod pod = update.pod();
        Group group = update.group();
        boolean isNew = !attempts.wasRehearsed(pod, action);
        Optional<Hold> hold = guarded.or(() -> attempts.backOff(pod, action, now))
                .or(() -> noRoom.apply(update))
                .or(() -> isNew ? pacing.hold(group, action, now) : Optional.empty());
        if (hold.isPresent()) {
            hold(update, hold.get());
            return false;
        }
        decision.act(action);
        group.spend(pod);
        guards.quota().add(vpa.id(), Rise.aboveSpec(update.size()));
        if (isNew) {
            pacing.sent(group, action);
        }
        return isNew;
    }

    /** A hold says what stops the pod, and then what it is missing. One Warning for each reason speaks for all the replicas. */
    private void hold(Update update, Hold cause) {
        Hold hold = new Hold(
                cause.target(),
                cause.reason(),
                cause.message() + "; " + update.need().message(),
                cause.until(),
                cause.notice());
        boolean warns = WARNED_OF.stream().anyMatch(reason -> reason.explains(hold)) && warned.add(hold.reason());
        decision.hold(warns ? Actions.warning(hold, vpa) : hold).lookAgain(hold.until());
    }
}
