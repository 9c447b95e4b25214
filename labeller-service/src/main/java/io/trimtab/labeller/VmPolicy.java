package io.trimtab.labeller;

import io.trimtab.common.bus.Shards;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.KubeVirt;
import io.trimtab.common.model.Unknown;
import io.trimtab.common.view.Index;
import io.trimtab.common.view.View;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the settings and the KubeVirt object say about labels, taken together. */
sealed interface VmPolicy {
    /** The object that counts cannot be read, so nothing that depends on it is known. */
    record Unreadable(Unknown kubeVirt) implements VmPolicy {}

    /** With no obsolete models configured, the default list applies. */
    record Known(Set<String> configured, boolean crossArchitecture) implements VmPolicy {
        private static final Set<String> OBSOLETE_BY_DEFAULT = Stream.of(
                        "486",
                        "pentium",
                        "pentium2",
                        "pentium3",
                        "pentiumpro",
                        "coreduo",
                        "n270",
                        "core2duo",
                        "Conroe",
                        "athlon",
                        "phenom",
                        "qemu64",
                        "qemu32",
                        "kvm64",
                        "kvm32",
                        "Opteron_G1",
                        "Opteron_G2")
                .flatMap(model -> Stream.of(model, model + "-v1"))
                .collect(Collectors.toUnmodifiableSet());

        boolean isCurrent(String model) {
            return !(configured.isEmpty() ? OBSOLETE_BY_DEFAULT : configured).contains(model);
        }
    }

    /** Of several KubeVirt objects, the first by namespace and name counts. */
    static VmPolicy of(LabellerConfig config, View view) {
        Stream<String> unreadable = view.find(Index.UNKNOWNS_BY_ROUTE, "").stream()
                .filter(unknown -> unknown.is(Kinds.KUBEVIRT))
                .map(Unknown::objectId);
        String first = Stream.concat(view.all(Kinds.KUBEVIRT).stream().map(KubeVirt::id), unreadable)
                .min(Comparator.comparing(Shards::routeOf).thenComparing(Comparator.naturalOrder()))
                .orElse("");
        Unknown unknown = view.unknown(Kinds.KUBEVIRT, first);
        if (unknown != null) {
            return new Unreadable(unknown);
        }
        KubeVirt kubeVirt = view.get(Kinds.KUBEVIRT, first);
        if (kubeVirt == null) {
            return new Known(config.obsoleteCpuModels(), config.crossArchitecture());
        }
        return new Known(
                kubeVirt.obsoleteCpuModels().isEmpty()
                        ? config.obsoleteCpuModels()
                        : Set.copyOf(kubeVirt.obsoleteCpuModels()),
                config.crossArchitecture() || kubeVirt.featureGates().contains("CrossArchitectureVirtualization"));
    }
}
