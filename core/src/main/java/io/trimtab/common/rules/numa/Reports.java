package io.trimtab.common.rules.numa;

import io.trimtab.common.internal.numa.AgentReport;
import io.trimtab.common.model.Cnr;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Nrt;
import io.trimtab.common.model.Report;
import io.trimtab.common.model.Unknown;
import io.trimtab.common.view.Index;
import io.trimtab.common.view.View;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Finds a node's NUMA report: its agent's, or else its NRT, in whichever namespace, or failing that its CNR. */
public final class Reports {
    private Reports() {}

    /** As {@link #of(View, String, Instant)} with the agent's report taken as fresh, which will do for policies and sizes. */
    public static @Nullable Report of(View view, String node) {
        return of(view, node, Instant.MIN);
    }

    /**
     * Ask {@link #unreadable} first: a report that cannot be read is not an absent one. An agent's report that is no longer
     * fresh is the last resort, since it still tells which pods it has not counted.
     */
    public static @Nullable Report of(View view, String node, Instant now) {
        Report own = AgentReport.of(view, node);
        Instant freshUntil = AgentReport.freshUntil(view, node);
        if (own != null && (freshUntil == null || now.isBefore(freshUntil))) {
            return own;
        }
        Report nrt = ofNrt(view, node);
        Cnr cnr = view.get(Kinds.CNR, node);
        Report other = nrt != null || cnr == null ? nrt : cnr.report();
        return other != null ? other : own;
    }

    /** The object that may be the node's report, if it could not be read. */
    public static @Nullable Unknown unreadable(View view, String node) {
        if (view.all(Kinds.UNKNOWN).isEmpty()) {
            return null;
        }
        Unknown unreadable = view.find(Index.UNKNOWNS_BY_ROUTE, node).stream()
                .filter(unknown -> unknown.is(Kinds.NRT))
                .findFirst()
                .orElseGet(() -> ofNrt(view, node) == null ? view.unknown(Kinds.CNR, node) : null);
        return unreadable == null || AgentReport.of(view, node) != null ? null : unreadable;
    }

    private static @Nullable Report ofNrt(View view, String node) {
        return view.find(Index.NRTS_BY_NODE, node).stream()
                .filter(nrt -> nrt.report() != null)
                .min(Comparator.comparing(Nrt::namespace))
                .map(Nrt::report)
                .orElse(null);
    }
}
