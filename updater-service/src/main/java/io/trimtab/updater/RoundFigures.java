package io.trimtab.updater;

import io.trimtab.common.action.Action;
import io.trimtab.common.action.Command;
import io.trimtab.common.decide.Attempt;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.model.Pod;
import java.util.List;
import java.util.stream.Stream;

/**
 * What upstream's gauges count of a VPA's round.
 *
 * @param pods its live pods
 * @param withRoom those that needed an update and had room when the round began
 * @param evicts whether the round evicts a pod, or one of its evictions is still under way
 * @param skipped the pods that wait for a lower target
 */
record RoundFigures(Mode mode, int pods, int withRoom, boolean evicts, boolean resizes, int skipped) {
    private static final int LARGEST_SIZE_CLASS = 20;

    static RoundFigures of(Mode mode, List<Pod> pods, int withRoom, Decision decision, Attempts attempts) {
        List<Command> commands = Stream.concat(
                        decision.actions().stream(),
                        pods.stream()
                                .flatMap(pod -> attempts.on(pod).stream())
                                .filter(Attempt::isPending)
                                .map(Attempt::action))
                .map(Action::command)
                .toList();
        return new RoundFigures(
                mode,
                pods.size(),
                withRoom,
                commands.stream().anyMatch(Command.EvictPod.class::isInstance),
                commands.stream().anyMatch(Command.ResizePod.class::isInstance),
                (int) decision.holds().stream().filter(Actions::isSkipped).count());
    }

    int evictable() {
        return mode.resizes() ? 0 : withRoom;
    }

    int updatable() {
        return mode.resizes() ? withRoom : 0;
    }

    /** The base-2 logarithm of the live pods, rounded down. */
    int sizeClass() {
        return Math.min(LARGEST_SIZE_CLASS, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(Math.max(1, pods)));
    }
}
