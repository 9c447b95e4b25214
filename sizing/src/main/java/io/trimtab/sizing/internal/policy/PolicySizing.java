package io.trimtab.sizing.internal.policy;

import static java.util.Objects.requireNonNull;

import io.trimtab.common.action.Hold;
import io.trimtab.common.internal.policy.TrimPolicy.Mode;
import io.trimtab.common.model.Container;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Resources;
import io.trimtab.common.model.Vpa;
import io.trimtab.common.view.View;
import io.trimtab.sizing.internal.SizingConfig;
import io.trimtab.sizing.internal.VpaSizing;
import io.trimtab.sizing.internal.size.Amounts;
import io.trimtab.sizing.internal.size.NewSize;
import io.trimtab.sizing.internal.vpa.ContainerPolicies;
import io.trimtab.sizing.internal.vpa.HoldReason;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What policies, a failed change and an undo make of the sizes of one VPA. Like {@link VpaSizing}, it lasts for one view. */
public final class PolicySizing {
    private static final long CPU = 1000;

    private final SizingConfig config;
    private final View view;
    private final VpaSizing recommended;
    private final Policies policies;
    private @Nullable Approval approval;
    private @Nullable VpaSizing approved;

    public PolicySizing(SizingConfig config, View view, VpaSizing recommended, Policies policies) {
        this.config = config;
        this.view = view;
        this.recommended = recommended;
        this.policies = policies;
    }

    public Vpa vpa() {
        return recommended.vpa();
    }

    public PolicySet policiesOf(Pod pod) {
        return policies.selecting(pod.labels());
    }

    /** False if no pod of the namespace is under {@code Approve}. */
    public boolean mayNeedApproval() {
        return policies.all().stream().anyMatch(policy -> policy.spec().mode() == Mode.APPROVE);
    }

    /** The sizing that binds the pod: under {@code Approve}, by the approved values. Empty while none are valid. */
    public Optional<VpaSizing> sizingOf(Pod pod) {
        if (policiesOf(pod).mode() != Mode.APPROVE) {
            return Optional.of(recommended);
        }
        if (approved == null && approval().problem() == null) {
            approved = new VpaSizing(config, view, approval().applyTo(vpa()));
        }
        return Optional.ofNullable(approved);
    }

    /** For a pod that the recommendation would update. Empty if all that is recommended has an approved value. */
    public Optional<Hold> awaitingApproval(Pod pod) {
        PolicySet set = policiesOf(pod);
        if (set.mode() != Mode.APPROVE) {
            return Optional.empty();
        }
        return Optional.ofNullable(approval().problem())
                .or(() -> approval().firstOmitted(vpa()).map(omitted -> "the approval omits " + omitted))
                .map(why -> PolicyReason.AWAITING_APPROVAL.on(
                        pod, set.modeSetBy() + " applies only approved sizes, and " + why));
    }

    /**
     * Keeps a decrease within one step.
     *
     * @param from the size that the step starts at
     * @param change the change under way, if any. No pod goes below its size before the others have caught up
     */
    public NewSize step(NewSize size, Map<String, Resources> from, @Nullable SizeChange change) {
        PolicySet.Rule<Integer> step = policiesOf(size.pod()).maxDecreasePercent();
        if (step == null && change == null) {
            return size;
        }
        BigInteger hundred = BigInteger.valueOf(100);
        return withRequests(size, (container, resource) -> {
            long has = Sizes.request(from, container.name(), resource);
            long least = Math.max(
                    step == null ? 0 : Amounts.scale(has, 100L - step.value(), hundred, RoundingMode.CEILING),
                    change == null ? 0 : Math.min(has, Sizes.request(change.to(), container.name(), resource)));
            // A step to a fraction would cost the container all its exclusive CPUs.
            if (resource.equals(Resources.CPU) && has % CPU == 0 && keepsWholeCpus(size.pod(), container)) {
                least = has - (has - least) / CPU * CPU;
            }
            return Math.max(least, Amounts.of(size.after(container).requests(), resource));
        });
    }

    /** The hold of a pod for which a step is less than one of its exclusive CPUs. Empty if it has none to give up. */
    public Optional<Hold> stepTooSmall(NewSize size) {
        Pod pod = size.pod();
        PolicySet.Rule<Integer> step = policiesOf(pod).maxDecreasePercent();
        return pod.containers().stream()
                .filter(container -> step != null
                        && keepsWholeCpus(pod, container)
                        && Amounts.of(size.after(container).requests(), Resources.CPU)
                                < Amounts.of(container.current().requests(), Resources.CPU))
                .findFirst()
                .map(container -> HoldReason.EXCLUSIVE_CPUS.on(
                        pod,
                        "%s allows steps of %d%%, which is less than one of the exclusive CPUs of %s; raise its maxDecreasePercent"
                                .formatted(requireNonNull(step).policy().title(), step.value(), container.name())));
    }

    private boolean keepsWholeCpus(Pod pod, Container container) {
        return Amounts.of(container.current().requests(), Resources.CPU) % CPU == 0
                && recommended.resources().keepsCpusWhole(pod);
    }

    /**
     * A new pod with its siblings' requests, for what the VPA recommends. They may come from an older template, so a request
     * that a guard would refuse stays as this pod's template has it.
     */
    NewSize like(Pod pod, Map<String, Resources> siblings) {
        NewSize asItIs = NewSize.of(pod, Map.of());
        NewSize alike =
                withRequests(asItIs, (container, resource) -> Sizes.request(siblings, container.name(), resource));
        return withRequests(
                asItIs,
                (container, resource) -> hasTarget(recommended, pod, container, resource)
                                && !recommended
                                        .resources()
                                        .harmsNewPod(pod, container, alike.after(container), resource)
                        ? Sizes.request(siblings, container.name(), resource)
                        : 0);
    }

    /** The part of a change that lowers nothing. */
    public NewSize raisesOnly(NewSize size) {
        return withRequests(
                size,
                (container, resource) -> Math.max(
                        Amounts.of(container.current().requests(), resource),
                        Amounts.of(size.after(container).requests(), resource)));
    }

    /** The size with other requests. Limits keep their ratio, unless the VPA controls only requests. 0 changes nothing. */
    NewSize withRequests(NewSize size, BiFunction<Container, String, Long> request) {
        var sizes = new HashMap<String, Resources>();
        for (Container container : size.pod().containers()) {
            Resources after = size.after(container);
            var requests = new HashMap<>(after.requests());
            var limits = new HashMap<>(after.limits());
            for (String resource : Amounts.CPU_AND_MEMORY) {
                long value = request.apply(container, resource);
                if (value > 0 && value != Amounts.of(after.requests(), resource)) {
                    requests.put(resource, value);
                    if (!ContainerPolicies.isRequestsOnly(ContainerPolicies.of(vpa(), container.name()))) {
                        // A limit that the pod lacks has come from a LimitRange's default.
                        Resources ratio =
                                container.current().limits().containsKey(resource) ? container.current() : after;
                        long base = Amounts.of(ratio.requests(), resource);
                        limits.computeIfPresent(
                                resource,
                                (same, limit) -> base == 0
                                        ? value
                                        : Amounts.scale(Amounts.of(ratio.limits(), resource), value, base));
                    }
                }
            }
            sizes.put(container.name(), new Resources(requests, limits));
        }
        return NewSize.of(size.pod(), sizes);
    }

    /** Whether the failed change still bars the size that the pod would get. */
    public boolean isBarredBy(SizeChange failed, Pod pod) {
        return sizingOf(pod)
                .filter(sizing -> failed.isExceededBy(Sizes.after(sizing.newSize(pod))))
                .isEmpty();
    }

    /** The hold that follows a revert. The pod is under a soak. */
    public Hold reverted(Pod pod, SizeChange failed) {
        SizeChange.Failure failure = requireNonNull(failed.failure());
        String message = "%s in the soak of %s, so it takes a target above %s to go on"
                .formatted(
                        failure.cause(),
                        requireNonNull(policiesOf(pod).soak()).policy().title(),
                        Sizes.describe(failed.to()));
        return PolicyReason.REVERTED.on(pod, message).lasting(failure.forgottenAt());
    }

    static boolean hasTarget(VpaSizing sizing, Pod pod, Container container, String resource) {
        Vpa.Recommendation capped = sizing.sizing(pod).capped().get(container.name());
        return capped != null && capped.target().containsKey(resource);
    }

    private Approval approval() {
        if (approval == null) {
            approval = Approval.of(vpa());
        }
        return approval;
    }
}
