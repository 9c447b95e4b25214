package io.trimtab.labeller;

import io.trimtab.common.settings.Setting;
import io.trimtab.common.settings.Settings;
import io.trimtab.common.settings.Values;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The labeller's settings. */
record LabellerConfig(
        Set<String> obsoleteCpuModels,
        boolean crossArchitecture,
        List<String> cpuFlags,
        boolean kubeVirtLabels,
        boolean hostLabels,
        Duration maxFactsAge) {
    static final Setting<List<String>> OBSOLETE_CPU_MODELS = new Setting<>(
            "trimtab.labeller.obsolete-cpu-models",
            "",
            Values::list,
            "CPU models that get no label, in place of KubeVirt's default list. The KubeVirt object's own list wins over both.");
    static final Setting<Boolean> CROSS_ARCHITECTURE = new Setting<>(
            "trimtab.labeller.cross-architecture",
            "false",
            Values::bool,
            "Sets `kubevirt.io/vm-arch-*`. KubeVirt's feature gate `CrossArchitectureVirtualization` does so too.");
    static final Setting<List<String>> CPU_FLAGS = new Setting<>(
            "trimtab.labeller.cpu-flags",
            "aes,avx2,avx512f,avx512_vnni,amx_tile,sha_ni,vmx,svm,sve,sve2",
            Values::list,
            "The CPU flags that get a `trimtab.io/cpu-flag.*` label.");
    static final Setting<Boolean> KUBEVIRT_LABELS = new Setting<>(
            "trimtab.labeller.kubevirt-labels",
            "true",
            Values::bool,
            "With `false`, KubeVirt's labels are neither set nor removed.");
    static final Setting<Boolean> HOST_LABELS = new Setting<>(
            "trimtab.labeller.host-labels",
            "true",
            Values::bool,
            "With `false`, the `trimtab.io/` labels are neither set nor removed.");
    static final Setting<Duration> MAX_FACTS_AGE = new Setting<>(
            "trimtab.labeller.max-facts-age",
            "15m",
            Values::duration,
            "Older facts change no label. Keep it at several times `trimtab.agent.interval`.");

    static final List<Setting<?>> SETTINGS =
            List.of(OBSOLETE_CPU_MODELS, CROSS_ARCHITECTURE, CPU_FLAGS, KUBEVIRT_LABELS, HOST_LABELS, MAX_FACTS_AGE);

    static LabellerConfig from(Settings settings) {
        return new LabellerConfig(
                Set.copyOf(settings.get(OBSOLETE_CPU_MODELS)),
                settings.get(CROSS_ARCHITECTURE),
                settings.get(CPU_FLAGS),
                settings.get(KUBEVIRT_LABELS),
                settings.get(HOST_LABELS),
                settings.get(MAX_FACTS_AGE));
    }
}
