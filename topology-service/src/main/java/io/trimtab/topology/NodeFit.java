package io.trimtab.topology;

import io.trimtab.common.rules.numa.Cells;
import io.trimtab.common.rules.numa.Fit;
import org.jspecify.annotations.Nullable;

/**
 * How one pod fits one node.
 *
 * @param score 0 to 100; means nothing unless the pod fits
 * @param free what the node's reservations leave of its cells; null if it has no report
 */
public record NodeFit(
        String node, Fit fit, int score, @Nullable Cells free) {}
