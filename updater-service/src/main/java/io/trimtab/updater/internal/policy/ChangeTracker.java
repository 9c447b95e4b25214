package io.trimtab.updater.internal.policy;

import static java.util.Objects.requireNonNull;

import io.trimtab.common.action.Action;
import io.trimtab.common.action.Verdict;
import io.trimtab.common.decide.Attempt;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.internal.policy.PolicyAnnotations;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Resources;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.model.Workload;
import io.trimtab.sizing.internal.policy.LastChange;
import io.trimtab.sizing.internal.policy.Lowering;
import io.trimtab.sizing.internal.policy.PolicySet;
import io.trimtab.sizing.internal.policy.PolicySizing;
import io.trimtab.sizing.internal.policy.SizeChange;
import io.trimtab.sizing.internal.policy.Sizes;
import io.trimtab.sizing.internal.policy.Soak;
import io.trimtab.sizing.internal.policy.Undo;
import io.trimtab.sizing.internal.size.NewSize;
import io.trimtab.updater.internal.decide.DecisionInput;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries a VPA's {@link SizeChange} through one decision. The record is on the VPA, so it survives a restart and a wiped
 * Kafka. No pod is touched until the view shows the record as this decision needs it.
 */
final class ChangeTracker {
    private final DecisionInput input;
    private final Vpa vpa;
    private final Workload top;
    private final Instant now;
    private @Nullable List<Pod> pods;
    private final @Nullable SizeChange stored;
    private @Nullable LastChange last;
    private final List<Pod> watched = new ArrayList<>();
    private @Nullable SizeChange reviewed;
    private @Nullable SizeChange change;
    private boolean begun;

    ChangeTracker(DecisionInput input, Workload top) {
        this.input = input;
        this.vpa = input.vpa();
        this.top = top;
        this.now = input.now();
        this.stored = SizeChange.on(vpa);
    }

    /**
     * Brings the stored change up to date.
     *
     * @param stillWanted whether some pod is to get that size, were there no change under way
     */
    void review(PolicySizing rules, Predicate<Map<String, Resources>> stillWanted, Consumer<Instant> lookAgain) {
        SizeChange found = stored;
        if (found == null) {
            return;
        }
        SizeChange.Failure failure = found.failure();
        if (failure != null) {
            lookAgain.accept(failure.forgottenAt());
            change = now.isBefore(failure.forgottenAt()) ? found : null;
        } else if (!Undo.isAsked(vpa)) {
            begun = hasBegun(found);
            change = begun || stillWanted.test(found.to()) ? soak(found, rules, lookAgain) : null;
        }
        reviewed = change;
    }

    @Nullable
    SizeChange open() {
        return change != null && change.failure() == null ? change : null;
    }

    @Nullable
    SizeChange failed() {
        return change != null && change.failure() != null ? change : null;
    }

    @Nullable
    LastChange last() {
        // Read only when asked for: most decisions are about a VPA at rest.
        if (last == null) {
            last = LastChange.on(vpa);
        }
        return last;
    }

    /** Those that are neither terminating nor finished. */
    List<Pod> pods() {
        if (pods == null) {
            pods = input.groups().stream()
                    .flatMap(group -> group.pods().stream())
                    .filter(pod -> !pod.isTerminating() && !pod.isFinished())
                    .toList();
        }
        return pods;
    }

    /** The lowered pods whose soak is not over. */
    List<Pod> watched() {
        return watched;
    }

    boolean hasStored() {
        return stored != null;
    }

    /** Whether the stored change is a failed one. */
    boolean hasFailed() {
        return stored != null && stored.failure() != null;
    }

    /** A change to that size. One that is on record and has yet to begin is taken up again, and not written anew. */
    SizeChange start(NewSize first, boolean replaces) {
        SizeChange fresh = SizeChange.start(first, pods().size(), replaces, now);
        boolean same = stored != null
                && !hasFailed()
                && stored.from().equals(fresh.from())
                && stored.to().equals(fresh.to());
        return same ? requireNonNull(stored) : fresh;
    }

    void replace(SizeChange next) {
        change = next;
    }

    /** Whether pods may be touched. A snapshot, a dry run and a pause write no record, and show what would follow it. */
    boolean isRecorded() {
        return Objects.equals(change, stored)
                || !input.context().live()
                || isPaused()
                || input.context().attempts(vpa.id()).stream()
                        .anyMatch(attempt -> attempt.verdict() != null
                                && attempt.verdict().result() == Verdict.Result.DRY_RUN
                                && attempt.action().command().variant().equals(PolicyAnnotations.CHANGE));
    }

    /** Whether an action on some other pod has yet to show, or an evicted pod has yet to be replaced. */
    boolean isUnderWay(@Nullable Pod except) {
        boolean pending = input.context().attempts(vpa.id()).stream()
                .filter(Attempt::isPending)
                .map(Attempt::action)
                .anyMatch(action ->
                        (action.command().resizes() || action.command().disrupts())
                                && (except == null || !action.target().podId().equals(except.id())));
        return pending
                || (stored != null
                        && stored.failure() == null
                        && pods().size() < Math.min(stored.pods(), Objects.requireNonNullElse(top.size(), 0)));
    }

    /**
     * Writes what has changed.
     *
     * @param wanted whether some pod may go to the change's size now
     * @param unfinished whether some pod is yet to follow, and will once time has passed
     */
    void finish(Decision.Builder decision, boolean wanted, boolean unfinished) {
        if (!input.context().live()) {
            return;
        }
        if (isPaused()) {
            change = reviewed;
        }
        SizeChange open = open();
        if (open != null && open.equals(stored)) {
            if (!begun) {
                change = wanted ? open : null;
            } else if (!unfinished && !isUnderWay(null) && !isRollingOut()) {
                if (!hasEnded(open)) {
                    String size = Sizes.describe(open.to());
                    decision.act(VpaMarks.set(
                            vpa,
                            PolicyAnnotations.LAST_CHANGE,
                            new LastChange(now, open.to()).toJson(),
                            "ChangeFinished",
                            "its pods have been changed to " + size));
                } else if (watched.isEmpty()) {
                    change = null;
                }
            }
        }
        if (!Objects.equals(change, stored)) {
            decision.act(write(change));
        }
    }

    private SizeChange soak(SizeChange open, PolicySizing rules, Consumer<Instant> lookAgain) {
        Optional<Duration> length = pods().stream()
                .flatMap(pod -> Stream.ofNullable(rules.policiesOf(pod).soak()))
                .map(PolicySet.Rule::value)
                .max(Comparator.naturalOrder());
        if (length.isEmpty()) {
            return open;
        }
        var soak = new Soak(
                open,
                pods().stream()
                        .filter(pod -> rules.policiesOf(pod).soak() != null)
                        // Until its annotation shows, the restart of a resize looks like a crash.
                        .filter(pod -> !input.attempts().isSpent(pod) || isNoted(pod, open))
                        .toList(),
                length.get(),
                now);
        watched.addAll(soak.watched());
        return soak.review(lookAgain);
    }

    private static boolean isNoted(Pod pod, SizeChange open) {
        Lowering noted = Lowering.on(pod);
        return noted != null && !noted.at().isBefore(open.started());
    }

    private boolean hasBegun(SizeChange open) {
        return isUnderWay(null)
                || LoneReplica.isRestartedSince(top, open.started())
                || hasEnded(open)
                || pods().stream()
                        .anyMatch(pod -> Sizes.spec(pod).equals(open.to())
                                || open.loweringOf(pod) != null
                                || (open.isNewer(pod) && !Sizes.spec(pod).equals(open.from())));
    }

    /** Whether all the pods have been changed, though some may still be watched. */
    private boolean hasEnded(SizeChange open) {
        LastChange latest = last();
        return latest != null && !latest.at().isBefore(open.started());
    }

    private boolean isRollingOut() {
        return pods().stream().anyMatch(pod -> LoneReplica.awaitsRollout(top, pod));
    }

    private boolean isPaused() {
        return input.view().pause(now) != null;
    }

    private Action write(@Nullable SizeChange next) {
        if (next == null) {
            return VpaMarks.set(vpa, PolicyAnnotations.CHANGE, null, "ChangeClosed", "no change is under way");
        }
        String to = Sizes.describe(next.to());
        SizeChange.Failure failure = next.failure();
        if (failure != null) {
            String message = "%s after the decrease to %s, so the lowered pods go back to %s"
                    .formatted(failure.cause(), to, Sizes.describe(next.from()));
            return VpaMarks.announced(
                    VpaMarks.set(vpa, PolicyAnnotations.CHANGE, next.toJson(), "Reverted", message), true);
        }
        boolean goesOn = stored != null && stored.started().equals(next.started());
        String reason = !goesOn || next.soakingSince() == null
                ? "ChangeStarted"
                : next.passed() == null ? "SoakStarted" : "SoakPassed";
        return VpaMarks.set(vpa, PolicyAnnotations.CHANGE, next.toJson(), reason, "its pods are going to " + to);
    }
}
