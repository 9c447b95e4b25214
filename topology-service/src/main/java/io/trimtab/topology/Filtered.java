package io.trimtab.topology;

import io.trimtab.common.action.Command;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code filter} last said of a pod. The sets hold {@link NodeState#number}s. */
final class Filtered {
    final Applicant applicant;
    final BitSet passed = new BitSet();
    final BitSet refused = new BitSet();
    /** Whether a node that the view gains later counts as refused. */
    boolean refusedUnseen;
    /** Set once a refused node fits, until the pod shows it. */
    Command.@Nullable RetryPod retry;
    /** The answers of a dry run by node, so that a scheduler that keeps asking adds nothing to the audit trail. */
    final Map<String, Claims.Answer> dryRuns;

    Filtered(Applicant applicant, @Nullable Filtered earlier) {
        this.applicant = applicant;
        this.dryRuns = earlier == null ? new HashMap<>() : earlier.dryRuns;
    }

    boolean refusedAny() {
        return refusedUnseen || !refused.isEmpty();
    }
}
