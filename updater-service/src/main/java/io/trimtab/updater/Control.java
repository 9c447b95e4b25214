package io.trimtab.updater;

import static java.util.Objects.requireNonNull;

import io.trimtab.common.action.Hold;
import io.trimtab.common.action.Target;
import io.trimtab.common.model.Owner;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Selector;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.model.Workload;
import io.trimtab.common.rules.Owners;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which pods a VPA controls, or why it controls none. */
record Control(Owners owners) {
    private static final Comparator<Vpa> OLDEST_FIRST = Comparator.<Vpa, Instant>comparing(
                    vpa -> Objects.requireNonNullElse(vpa.created(), Instant.MIN))
            .thenComparing(Vpa::name);

    /** Whether it asks nothing of the updater, and so does not compete for its target either. */
    static boolean isIdle(Vpa vpa) {
        return Mode.of(vpa).filter(mode -> !mode.updatesRunningPods()).isPresent() && !StartupBoost.isConfigured(vpa);
    }

    /** For a VPA that is not idle. */
    Optional<Hold> obstacle(Vpa vpa) {
        Target subject = Target.of(vpa);
        Optional<String> flaw = flaw(vpa);
        if (flaw.isPresent()) {
            return flaw.map(message -> Reason.INVALID_OBJECT.on(subject, message));
        }
        Owner reference = requireNonNull(vpa.target());
        Workload target = owners.find(vpa.namespace(), reference);
        if (target == null) {
            return Optional.of(unreadable(vpa, reference)
                    .orElseGet(() -> Reason.TARGET_NOT_FOUND.on(
                            subject,
                            "its target, %s, does not exist%s"
                                    .formatted(
                                            name(reference),
                                            Owners.isBuiltIn(reference.kind())
                                                    ? ""
                                                    : " or has no /scale that Trimtab may read"))));
        }
        return notTop(vpa, target).or(() -> noSelector(subject, target)).or(() -> outranked(vpa, target));
    }

    /** For a VPA with no obstacle. */
    List<Workload> family(Vpa vpa) {
        return owners.family(requireNonNull(owners.find(vpa.namespace(), vpa.target())));
    }

    /** @param share of each group that may be down */
    List<Group> groups(List<Workload> family, double share) {
        Selector selector = requireNonNull(family.get(0).selector());
        var groups = new ArrayList<Group>();
        for (Workload controller : family) {
            List<Pod> pods = owners.pods(controller).stream()
                    .filter(pod -> selector.matches(pod.labels()))
                    .sorted(Comparator.comparing(Pod::name))
                    .toList();
            if (!pods.isEmpty()) {
                // The actuator lists the group by this, so the narrower the better.
                Selector own = controller.selector();
                groups.add(new Group(
                        controller,
                        own != null && !own.isEmpty() && pods.stream().allMatch(pod -> own.matches(pod.labels()))
                                ? own
                                : selector,
                        pods,
                        share));
            }
        }
        return groups;
    }

    Optional<Vpa> vpaOf(Pod pod) {
        return owners.vpasAbove(pod.namespace(), pod.owner()).stream()
                .filter(vpa -> !isIdle(vpa) && obstacle(vpa).isEmpty())
                .findFirst();
    }

    private static Optional<String> flaw(Vpa vpa) {
        Owner target = vpa.target();
        if (target == null || target.kind().isEmpty() || target.name().isEmpty()) {
            return Optional.of("it needs a spec.targetRef with a kind and a name");
        }
        if (Mode.of(vpa).isEmpty()) {
            return Optional.of("updateMode \"%s\" is not one of %s"
                    .formatted(
                            vpa.updateMode(),
                            Stream.of(Mode.values()).map(Mode::label).collect(Collectors.joining(", "))));
        }
        return Policies.problem(vpa);
    }

    private Optional<Hold> unreadable(Vpa vpa, Owner owner) {
        return Optional.ofNullable(owners.unreadable(vpa.namespace(), owner))
                .map(unknown -> Reason.INVALID_OBJECT.on(Target.of(vpa), unknown.describe()));
    }

    private Optional<Hold> notTop(Vpa vpa, Workload target) {
        Owner above = Owners.isBuiltIn(target.kind()) ? target.owner() : null;
        if (above == null) {
            return Optional.empty();
        }
        if (!owners.counts(vpa.namespace(), above)) {
            return unreadable(vpa, above);
        }
        List<String> chain = owners.chain(vpa.namespace(), vpa.target()).stream()
                .map(Control::name)
                .toList();
        if (Set.copyOf(chain).size() < chain.size()) {
            return Optional.of(Reason.OWNER_CYCLE.on(
                    Target.of(vpa), "its target's owners form a cycle: " + String.join(", owned by ", chain)));
        }
        boolean exists =
                owners.find(vpa.namespace(), above) != null || owners.unreadable(vpa.namespace(), above) != null;
        return Optional.of(Reason.TARGET_NOT_TOP_OWNER.on(
                Target.of(vpa),
                "its target, %s, is owned by %s%s"
                        .formatted(
                                chain.get(0),
                                name(above),
                                exists ? "; a VPA must target the top owner" : ", which does not exist")));
    }

    private static Optional<Hold> noSelector(Target subject, Workload target) {
        if (target.selector() != null) {
            return Optional.empty();
        }
        return Optional.of(Reason.NO_SELECTOR.on(
                subject,
                "its target, %s %s, has no usable %s"
                        .formatted(
                                target.kind(),
                                target.name(),
                                Owners.isBuiltIn(target.kind()) ? "spec.selector" : "status.selector in its /scale")));
    }

    private Optional<Hold> outranked(Vpa vpa, Workload target) {
        return owners.vpasOn(target.id()).stream()
                .filter(rival -> OLDEST_FIRST.compare(rival, vpa) < 0
                        && !isIdle(rival)
                        && flaw(rival).isEmpty())
                .min(OLDEST_FIRST)
                .map(winner -> Reason.OTHER_VPA.on(
                        Target.of(vpa),
                        "VPA %s also targets %s %s, and comes first by age and name"
                                .formatted(winner.name(), target.kind(), target.name())));
    }

    private static String name(Owner owner) {
        return owner.kind() + " " + owner.name();
    }
}
