package io.trimtab.updater;

import io.trimtab.common.action.Hold;
import io.trimtab.common.decide.Context;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Vpa;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** The checks that stand between an update and its action, in the order in which a hold names them: the lasting ones first. */
record Guards(Config config, Context context, Vpa vpa, Sizer sizer, FitGuard fit, QuotaLedger quota, LoopGuard loop) {

    /** What a resize needs, before it is known whether it can work. */
    Optional<Hold> ofAnyResize(Update update) {
        return ofGroupAndVpa(update).or(() -> awaitsKubelet(update)).or(() -> fit.ownNodeUnreadable(update.size()));
    }

    private Optional<Hold> ofGroupAndVpa(Update update) {
        Pod pod = update.pod();
        boolean ordinary = update.isOrdinary();
        return when(ordinary && !config.resizeIgnoresRequirements(), () -> requirements(pod))
                .or(() -> when(ordinary && !config.skipDisruptionBudget(), () -> tooFew(update)))
                .or(() -> update.group().unknownSize(pod))
                .or(() -> when(
                        pod.isPending(),
                        () -> Optional.of(Reason.POD_PENDING.on(pod, "a Pending pod is not resized"))));
    }

    /** Why the API server or the kubelet would refuse the size. */
    Optional<String> whyResizeCannotWork(NewSize size) {
        String before = QosClass.of(size.pod());
        String after = QosClass.of(size.resized());
        return before.equals(after)
                ? fit.misfitOnOwnNode(size)
                : Optional.of("a resize would change its QoS class from %s to %s".formatted(before, after));
    }

    Optional<Hold> ofWorkableResize(Update update) {
        Pod pod = update.pod();
        return when(
                        update.size().restarts(),
                        () -> config.protection().fromDisruption(pod, context.view(), context.live()))
                .or(() -> quota.exceeded(pod, Rise.aboveSpec(update.size())));
    }

    boolean resizeNeedsRoom(Update update) {
        return !config.skipDisruptionBudget()
                || !update.isOrdinary()
                || update.pod().containers().stream()
                        .anyMatch(container -> !container.restartsOn().isEmpty());
    }

    Optional<Hold> ofEviction(Update update) {
        Pod pod = update.pod();
        return ofAnyEviction(update)
                .or(() -> config.protection().fromEviction(pod, context.view(), context.live()))
                .or(() -> fit.fitsNoNode(update.size()))
                .or(() -> quota.exceeded(pod, Rise.aboveSpec(update.size())))
                .or(() -> loop.hold(pod));
    }

    /** Whether the group would let the pod be updated in that mode's first way. */
    boolean hasRoom(Update update, Mode mode) {
        Optional<Hold> hold = mode.resizes()
                ? ofGroupAndVpa(update).or(() -> noRoomToResize(update))
                : ofAnyEviction(update).or(() -> noRoomToEvict(update));
        return hold.isEmpty();
    }

    Optional<Hold> noRoomToResize(Update update) {
        return when(resizeNeedsRoom(update), () -> update.group().noRoom(update.pod()));
    }

    Optional<Hold> noRoomToEvict(Update update) {
        return update.group().noRoomToEvict(update.pod());
    }

    /** Whether an earlier resize leaves nothing to send. An ordinary update of a resizing pod comes here only in mode InPlace. */
    private static Optional<Hold> awaitsKubelet(Update update) {
        Pod pod = update.pod();
        NewSize size = update.size();
        Resizing resizing = Resizing.of(pod);
        if (resizing == null) {
            String message = "its spec has the new size, which the kubelet has yet to report";
            return when(
                    update.isOrdinary() && size.changes().isEmpty(),
                    () -> Optional.of(Reason.RESIZE_IN_FLIGHT.on(pod, message)));
        }
        if (update.isOrdinary() && resizing.infeasible() && !size.asksLessThan(NewSize.of(pod, Map.of()))) {
            return Optional.of(Actions.skipped(
                    Reason.RESIZE_IMPOSSIBLE.on(pod, resizing.describe() + ", so it waits for a lower target")));
        }
        return when(
                !update.isOrdinary() || size.changes().isEmpty(),
                () -> Optional.of(Reason.RESIZE_IN_FLIGHT.on(pod, resizing.describe())));
    }

    private Optional<Hold> ofAnyEviction(Update update) {
        return requirements(update.pod())
                .or(() -> tooFew(update))
                .or(() -> update.group().unknownSize(update.pod()));
    }

    private Optional<Hold> requirements(Pod pod) {
        return EvictionRequirements.hold(pod, vpa, sizer.sizing(pod));
    }

    private Optional<Hold> tooFew(Update update) {
        return update.group().tooFew(update.pod(), Objects.requireNonNullElse(vpa.minReplicas(), config.minReplicas()));
    }

    private static Optional<Hold> when(boolean applies, Supplier<Optional<Hold>> check) {
        return applies ? check.get() : Optional.empty();
    }
}
