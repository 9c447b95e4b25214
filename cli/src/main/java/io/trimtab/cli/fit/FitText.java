package io.trimtab.cli.fit;

import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Report;
import io.trimtab.common.rules.numa.Cells;
import io.trimtab.common.rules.numa.Fit;
import io.trimtab.common.rules.numa.Requests;
import io.trimtab.topology.NodeFit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Each node's verdict, best first, with a bar for each cell and each resource that the pod requests. */
final class FitText {
    private FitText() {}

    static List<String> lines(Pod pod, List<NodeFit> fits) {
        long fitting = fits.stream().filter(each -> each.fit().fits()).count();
        var lines = new ArrayList<>(List.of("%s fits %d of %d %s."
                .formatted(pod.fullName(), fitting, fits.size(), fits.size() == 1 ? "node" : "nodes")));
        Set<String> requested = Requests.total(pod).keySet();
        for (NodeFit each : fits.stream()
                .sorted(Comparator.comparingInt(fit -> fit.fit().fits() ? -fit.score() : 1))
                .toList()) {
            lines.add("");
            lines.add(each.node() + ": " + verdict(each) + policy(each.free()));
            if (each.fit() instanceof Fit.Miss miss) {
                lines.add("  " + miss.message());
            }
            if (each.free() != null) {
                lines.addAll(bars(
                        each.free(),
                        each.fit() instanceof Fit.Aligned aligned ? aligned.left() : each.free(),
                        requested));
            }
        }
        if (fits.stream().anyMatch(each -> each.free() != null)) {
            lines.addAll(List.of("", Bar.LEGEND));
        }
        return lines;
    }

    private static String verdict(NodeFit each) {
        if (each.fit() instanceof Fit.Aligned aligned && !aligned.cells().isEmpty()) {
            String cells = aligned.cells().stream().map(String::valueOf).collect(Collectors.joining(", "));
            return "fits in %s %s, score %d"
                    .formatted(aligned.cells().size() == 1 ? "cell" : "cells", cells, each.score());
        }
        return each.fit().fits() ? "fits with no alignment, score " + each.score() : "does not fit";
    }

    private static String policy(@Nullable Cells cells) {
        return cells == null
                ? " (no NUMA report)"
                : " (policy %s, %s scope)"
                        .formatted(
                                spelling(cells.report().policy()),
                                spelling(cells.report().scope()));
    }

    private static String spelling(Enum<?> setting) {
        return setting.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static List<String> bars(Cells free, Cells left, Set<String> requested) {
        List<String> asked = free.listed().stream().filter(requested::contains).toList();
        List<String> shown = asked.isEmpty() ? free.listed() : asked;
        int widest = shown.stream().mapToInt(String::length).max().orElse(1);
        var lines = new ArrayList<String>();
        for (int cell = 0; cell < free.count(); cell++) {
            Report.Cell reported = free.report().cells().get(cell);
            String label = "cell " + reported.id();
            for (String resource : shown) {
                long available = reported.free().getOrDefault(resource, 0L);
                long unreserved = free.amount(cell, resource);
                long after = left.amount(cell, resource);
                var bar = new Bar(
                        resource,
                        Math.max(0, reported.allocatable().getOrDefault(resource, 0L) - available),
                        available - unreserved,
                        unreserved - after,
                        after);
                lines.add(("  %-7s  %-" + widest + "s  %s  %s").formatted(label, resource, bar.drawn(), bar.figures()));
                label = "";
            }
        }
        return lines;
    }
}
