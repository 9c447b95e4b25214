package io.trimtab.updater;

import io.trimtab.common.BadInputException;
import io.trimtab.common.rules.numa.NumaFilter;
import io.trimtab.common.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The settings, parsed and handed to the rules that read them. */
record Config(
        Namespaces namespaces,
        Duration interval,
        Set<FeatureGate> gates,
        Thresholds thresholds,
        int minReplicas,
        double evictionTolerance,
        boolean skipDisruptionBudget,
        boolean resizeIgnoresRequirements,
        boolean checkFit,
        NumaFilter numa,
        AdmissionLease lease,
        Protection protection,
        Actions actions) {

    /** @param only empty for all */
    record Namespaces(String only, Set<String> ignored) {
        boolean includes(String namespace) {
            return (only.isEmpty() || only.equals(namespace)) && !ignored.contains(namespace);
        }
    }

    static Config from(Settings settings) {
        Set<FeatureGate> gates = settings.get(UpdaterSettings.FEATURE_GATES);
        return new Config(
                namespaces(settings),
                settings.get(UpdaterSettings.INTERVAL),
                gates,
                Thresholds.from(settings, gates),
                settings.get(UpdaterSettings.MIN_REPLICAS),
                settings.get(UpdaterSettings.EVICTION_TOLERANCE).doubleValue(),
                settings.get(UpdaterSettings.SKIP_DISRUPTION_BUDGET),
                settings.get(UpdaterSettings.RESIZE_IGNORES_REQUIREMENTS),
                settings.get(UpdaterSettings.CHECK_FIT),
                NumaFilter.from(settings),
                AdmissionLease.from(settings),
                Protection.from(settings),
                Actions.from(settings));
    }

    private static Namespaces namespaces(Settings settings) {
        String only = settings.get(UpdaterSettings.ONLY_NAMESPACE);
        List<String> ignored = settings.get(UpdaterSettings.IGNORED_NAMESPACES);
        if (!only.isEmpty() && !ignored.isEmpty()) {
            throw new BadInputException("%s and %s are both set; keep one of them"
                    .formatted(UpdaterSettings.ONLY_NAMESPACE.key(), UpdaterSettings.IGNORED_NAMESPACES.key()));
        }
        return new Namespaces(only, Set.copyOf(ignored));
    }
}
