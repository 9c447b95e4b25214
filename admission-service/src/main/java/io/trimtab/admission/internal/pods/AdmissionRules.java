package io.trimtab.admission.internal.pods;

import io.trimtab.common.internal.rules.NoKeys;
import io.trimtab.common.model.Owner;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Workload;
import io.trimtab.common.rules.Owners;
import io.trimtab.common.view.Change;
import io.trimtab.common.view.Index;
import io.trimtab.common.view.View;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;

/** Answers for new pods from the view. It decides no key: the API server brings the questions. */
public final class AdmissionRules extends NoKeys {
    private final PodSizer sizer;
    private final View view;
    /** The workload that each waiting request needs. Weak, so that a request that has given up needs no clean-up. */
    private final Map<CountDownLatch, String> waiting = new WeakHashMap<>();

    AdmissionRules(PodSizer sizer, View view) {
        this.sizer = sizer;
        this.view = view;
    }

    /** When the answer is {@code OWNER_UNKNOWN}, the latch opens once that owner is in the view. */
    public PodChange admit(Pod pod, Instant now, CountDownLatch ownerArrived) {
        // Most pods end here, and so never wait for an owner.
        if (!sizer.config().namespaces().includes(pod.namespace())
                || view.find(Index.VPAS_BY_NAMESPACE, pod.namespace()).isEmpty()) {
            return PodChange.NO_VPA;
        }
        Optional<Owner> missing = missingOwner(pod);
        if (missing.isEmpty()) {
            return sizer.size(view, pod, now);
        }
        waiting.put(ownerArrived, Owners.id(pod.namespace(), missing.get()));
        return PodChange.unchanged(
                PodChange.Result.OWNER_UNKNOWN,
                "it does not know the pod's owner, %s %s"
                        .formatted(missing.get().kind(), missing.get().name()));
    }

    private Optional<Owner> missingOwner(Pod pod) {
        var owners = new Owners(view);
        return owners.chain(pod.namespace(), pod.owner()).stream()
                .filter(owner -> Owners.isBuiltIn(owner.kind()) && owners.find(pod.namespace(), owner) == null)
                .findFirst();
    }

    @Override
    public void changed(Change change) {
        if (change.after() instanceof Workload arrived) {
            waiting.forEach((latch, workload) -> {
                if (workload.equals(arrived.id())) {
                    latch.countDown();
                }
            });
        }
    }
}
