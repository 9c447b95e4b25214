package io.trimtab.updater.internal.policy;

import io.trimtab.common.action.Hold;
import io.trimtab.common.action.Target;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.internal.policy.TrimPolicy.Mode;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Resources;
import io.trimtab.sizing.internal.VpaSizing;
import io.trimtab.sizing.internal.guards.LeftAlone;
import io.trimtab.sizing.internal.policy.Lowering;
import io.trimtab.sizing.internal.policy.NewPodSize;
import io.trimtab.sizing.internal.policy.PolicyReason;
import io.trimtab.sizing.internal.policy.PolicySet;
import io.trimtab.sizing.internal.policy.PolicySizing;
import io.trimtab.sizing.internal.policy.SizeChange;
import io.trimtab.sizing.internal.policy.Sizes;
import io.trimtab.sizing.internal.policy.Undo;
import io.trimtab.sizing.internal.size.NewSize;
import io.trimtab.sizing.internal.size.ResizeStatus;
import io.trimtab.sizing.internal.size.SizeCache;
import io.trimtab.sizing.internal.size.StartupBoost;
import io.trimtab.sizing.internal.size.UpdateNeed;
import io.trimtab.sizing.internal.vpa.HoldReason;
import io.trimtab.sizing.internal.vpa.UpdateMode;
import io.trimtab.sizing.internal.vpa.VpaOwnership;
import io.trimtab.updater.internal.decide.DecisionInput;
import io.trimtab.updater.internal.decide.PendingSizes;
import io.trimtab.updater.internal.decide.Update;
import io.trimtab.updater.internal.pacing.DeclinedLimits;
import io.trimtab.updater.internal.pacing.ReplicaGroup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the updates that a VPA calls for into those that its pods' policies, a revert or an undo call for. */
final class PolicyUpdates {
    private final DecisionInput input;
    private final PolicySizing rules;
    private final ChangeTracker tracker;
    private final Decision.Builder decision;
    private final GoingBack back;
    private final Instant now;
    private final boolean underApproval;
    /** Replicas are mostly alike, so one step serves them all. */
    private final Map<PolicySet, SizeCache<Map<String, Resources>>> steps = new HashMap<>(2);

    PolicyUpdates(DecisionInput input, PolicySizing rules, ChangeTracker tracker, Decision.Builder decision) {
        this.input = input;
        this.rules = rules;
        this.tracker = tracker;
        this.decision = decision;
        this.back = new GoingBack(input);
        this.now = input.now();
        this.underApproval = rules.mayNeedApproval();
    }

    /** The most urgent first. Holds the pods that are left out. */
    List<Update> revise(List<Update> wanted) {
        if (wanted.isEmpty() && !underApproval && !tracker.hasStored() && !Undo.isAsked(input.vpa())) {
            return List.of();
        }
        var byPod = new IdentityHashMap<Pod, Update>(wanted.size());
        wanted.forEach(update -> byPod.put(update.pod(), update));
        var updates = new ArrayList<Update>(wanted.size());
        if (Undo.isAsked(input.vpa())) {
            tracker.review(rules, size -> false, decision::lookAgain);
            forEachPod((pod, group) -> undo(pod, group, byPod.get(pod)).ifPresent(updates::add));
        } else {
            var ordinary = new ArrayList<Update>(wanted.size());
            forEachPod((pod, group) -> approved(pod, group, byPod.get(pod)).ifPresent(ordinary::add));
            tracker.review(
                    rules,
                    size -> ordinary.stream()
                            .anyMatch(update ->
                                    Sizes.after(step(update.size(), null)).equals(size)),
                    decision::lookAgain);
            SizeChange failed = tracker.failed();
            if (failed != null) {
                forEachPod((pod, group) -> revert(pod, group, failed).ifPresent(updates::add));
            }
            Set<Pod> reverting = updates.stream().map(Update::pod).collect(Collectors.toSet());
            for (Update update : ordinary) {
                if (reverting.isEmpty() || !reverting.contains(update.pod())) {
                    pastRevert(update, !reverting.isEmpty())
                            .flatMap(this::stepped)
                            .ifPresent(updates::add);
                }
            }
        }
        updates.sort(Comparator.comparing(Update::need, UpdateNeed.MOST_URGENT_FIRST)
                .thenComparing(update -> update.pod().name()));
        return updates;
    }

    /** The ends of boosts, and the pending sizes to take back. Those that were asked for follow the recommendation alone. */
    List<Update> corrections(List<Update> asked) {
        var corrections = new ArrayList<Update>();
        for (Update update : asked) {
            if (!update.isWithdrawal()) {
                boostEnd(update).ifPresent(corrections::add);
            } else if (approvedSizing(update.pod()).isEmpty()) {
                corrections.add(update);
            }
        }
        if (underApproval && input.mode().resizes()) {
            forEachPod((pod, group) -> {
                if (ResizeStatus.of(pod) != null && !isBoosted(pod)) {
                    approvedSizing(pod)
                            .flatMap(sizing -> PendingSizes.withdrawal(
                                    pod, group, sizing, sizing.need(pod, now).isPresent()))
                            .ifPresent(corrections::add);
                }
            });
        }
        corrections.removeIf(update -> update.isWithdrawal() && (isStopped(update) || isGoingBack(update.pod())));
        return corrections;
    }

    /** Whether a revert or an undo wants the pod's pending size. Not even they wait to set a limit that the kubelet has declined. */
    private boolean isGoingBack(Pod pod) {
        return (Undo.isAsked(input.vpa()) || (tracker.hasFailed() && Lowering.on(pod) != null))
                && DeclinedLimits.shownBy(pod).isEmpty();
    }

    /** Empty unless the pod is under {@code Approve} and has a valid approval. */
    private Optional<VpaSizing> approvedSizing(Pod pod) {
        return rules.policiesOf(pod).mode() == Mode.APPROVE ? rules.sizingOf(pod) : Optional.empty();
    }

    private boolean isBoosted(Pod pod) {
        return !new StartupBoost(pod, input.vpa()).containers().isEmpty();
    }

    /** A boost ends at the size that a new pod would get, so that it is no way past an approval or a soak. */
    private Optional<Update> boostEnd(Update update) {
        Pod pod = update.pod();
        if (isStopped(update)) {
            return Optional.empty();
        }
        if (input.mode() == UpdateMode.OFF || (rules.policiesOf(pod).isEmpty() && !Undo.isAsked(input.vpa()))) {
            return Optional.of(update);
        }
        var boost = new StartupBoost(pod, input.vpa());
        NewSize original =
                boost.sizeAfter(boost.ended(now), UpdateMode.OFF, input.sizing().sizing(pod));
        NewPodSize asNew = NewPodSize.of(rules, input.view(), original.resized(), now);
        Map<String, Resources> sizes = Sizes.after(asNew.size());
        sizes.keySet().retainAll(boost.ended(now));
        NewSize size = NewSize.of(pod, sizes);

        return Optional.of(update.withSize(size));
    }

    private Optional<Update> undo(Pod pod, ReplicaGroup group, @Nullable Update wanted) {
        // A VPA that only advises does not compete for its target, and two must not both work on it.
        if (!input.mode().updatesRunningPods()
                && !VpaOwnership.ofNewPods(input.view()).vpaOrAdviserOf(pod).equals(Optional.of(input.vpa()))) {
            return Optional.empty();
        }
        Optional<NewSize> template = Undo.templateSize(pod, input.view());
        Optional<Update> update = template.flatMap(size -> back.undo(pod, group, size));
        if (update.isEmpty()
                && template.filter(size -> !size.changes().isEmpty()).isPresent()) {
            decision.hold(HoldReason.RESIZE_IMPOSSIBLE.on(
                    pod,
                    "its template lacks a request or limit that no resize can remove, and a replacement would be sized"
                            + " again; restart the workload once no webhook sizes its pods"));
        } else if (update.isEmpty() && wanted != null) {
            hold(wanted, Undo.hold(pod, input.vpa()));
        }
        return update.filter(found -> !isStopped(found));
    }

    private Optional<Update> approved(Pod pod, ReplicaGroup group, @Nullable Update wanted) {
        if (wanted != null && isStopped(wanted)) {
            return Optional.empty();
        }
        PolicySet policies = rules.policiesOf(pod);
        if (policies.mode() != Mode.APPROVE) {
            return Optional.ofNullable(wanted);
        }
        boolean takesUpdates = wanted != null
                || (input.mode().updatesRunningPods()
                        && policies.stop(Target.of(pod)).isEmpty()
                        && !isBoosted(pod));
        Optional<Update> update = rules.sizingOf(pod)
                .filter(sizing -> takesUpdates)
                .flatMap(sizing -> sizing.need(pod, now, decision::lookAgain)
                        .map(need -> new Update(group, sizing.newSize(pod), need, List.of())));
        if (update.isEmpty() && wanted != null) {
            rules.awaitingApproval(pod).ifPresent(hold -> hold(wanted, hold));
            // A guard may object to an approved value and not to the target.
            rules.sizingOf(pod)
                    .filter(sizing ->
                            sizing.unguardedNeed(pod, now, decision::lookAgain).isPresent())
                    .ifPresent(sizing ->
                            LeftAlone.holds(pod, sizing.leftAlone(pod)).forEach(hold -> hold(wanted, hold)));
        }
        return update;
    }

    private Optional<Update> revert(Pod pod, ReplicaGroup group, SizeChange failed) {
        PolicySet policies = rules.policiesOf(pod);
        return policies.soak() == null
                ? Optional.empty()
                : back.revert(pod, group, failed).filter(update -> !isStopped(update));
    }

    private Optional<Update> pastRevert(Update update, boolean othersAreReverting) {
        SizeChange failed = tracker.failed();
        Pod pod = update.pod();
        if (failed == null || rules.policiesOf(pod).soak() == null) {
            return Optional.of(update);
        }
        if (!othersAreReverting && !rules.isBarredBy(failed, pod)) {
            return Optional.of(update);
        }
        // A pod that runs out of memory must not wait a day because its CPU may not fall.
        NewSize raise = rules.raisesOnly(update.size());
        if (update.need().isOomFix()
                && input.mode().resizes()
                && !raise.changes().isEmpty()) {
            return Optional.of(update.withSize(raise));
        }
        hold(update, rules.reverted(pod, failed));
        return Optional.empty();
    }

    private Optional<Update> stepped(Update update) {
        PolicySet policies = rules.policiesOf(update.pod());
        if (policies.isEmpty()) {
            return Optional.of(update);
        }
        NewSize size = new NewSize(
                update.pod(),
                steps.computeIfAbsent(
                                policies,
                                set -> new SizeCache<>(
                                        asked -> step(asked, tracker.open()).changes()))
                        .get(update.size()));
        if (size.changes().equals(update.size().changes())) {
            return Optional.of(update);
        }
        if (Sizes.isRunning(size)) {
            if (!Sizes.isRunning(step(update.size(), null))) {
                hold(update, waitsForOthers(update.pod(), policies));
            } else {
                rules.stepTooSmall(update.size()).ifPresent(hold -> hold(update, hold));
            }
            return Optional.empty();
        }
        return Optional.of(update.withSize(size).because("it goes there in steps"));
    }

    private Hold waitsForOthers(Pod pod, PolicySet policies) {
        String message = "%s lets it go lower only when its workload has finished this step"
                .formatted(Stream.of(policies.soak(), policies.cooldown(), policies.maxDecreasePercent())
                        .filter(Objects::nonNull)
                        .map(PolicySet.Rule::policy)
                        .findFirst()
                        .orElse(policies.policies().get(0))
                        .title());
        return policies.coolingDown(Target.of(pod), tracker.last(), now)
                .orElse((policies.soak() == null ? PolicyReason.STEP_IN_PROGRESS : PolicyReason.SOAKING)
                        .on(pod, message));
    }

    NewSize step(NewSize size, @Nullable SizeChange open) {
        return rules.step(size, Sizes.current(size.pod()), open);
    }

    private boolean isStopped(Update update) {
        Optional<Hold> stop = rules.policiesOf(update.pod()).stop(Target.of(update.pod()));
        stop.ifPresent(hold -> hold(update, hold));
        return stop.isPresent();
    }

    private void hold(Update update, Hold cause) {
        decision.hold(update.heldBy(cause)).lookAgain(cause.until());
    }

    private void forEachPod(BiConsumer<Pod, ReplicaGroup> visit) {
        input.groups().forEach(group -> group.live().forEach(pod -> visit.accept(pod, group)));
    }
}
