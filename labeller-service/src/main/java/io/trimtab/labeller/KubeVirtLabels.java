package io.trimtab.labeller;

import io.trimtab.common.model.NodeFacts.HostModel;
import io.trimtab.common.model.NodeFacts.Libvirt;
import io.trimtab.common.model.NodeFacts.Tsc;
import io.trimtab.common.rules.LabelFamily;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The families that KubeVirt's node-labeller would set. */
final class KubeVirtLabels {
    private static final String AMD64 = "amd64";
    private static final Set<String> WITH_CPU_MODELS = Set.of(AMD64, "s390x");
    private static final String TSC_FREQUENCY = "tsc-frequency";

    private final Libvirt libvirt;
    private final VmPolicy policy;
    private final WantedLabels wanted;

    private KubeVirtLabels(Libvirt libvirt, VmPolicy policy, WantedLabels wanted) {
        this.libvirt = libvirt;
        this.policy = policy;
        this.wanted = wanted;
    }

    /** Without an architecture none of them is known. */
    static void add(Libvirt libvirt, VmPolicy policy, WantedLabels wanted) {
        String arch = libvirt.arch();
        if (arch != null && !arch.isEmpty()) {
            new KubeVirtLabels(libvirt, policy, wanted).addFor(arch);
        }
    }

    private void addFor(String arch) {
        if (WITH_CPU_MODELS.contains(arch)) {
            models();
            features();
            hostModel();
        } else {
            wanted.know(
                    LabelFamily.CPU_MODEL,
                    LabelFamily.CPU_MODEL_MIGRATION,
                    LabelFamily.CPU_FEATURE,
                    LabelFamily.HOST_MODEL,
                    LabelFamily.HOST_MODEL_FEATURE,
                    LabelFamily.CPU_VENDOR,
                    LabelFamily.OBSOLETE_HOST_MODEL);
        }
        machineTypesAndTimer();
        confidentialComputing();
        guestArchitectures(arch);
        List<String> hyperv = arch.equals(AMD64) ? libvirt.hyperv() : List.of();
        if (hyperv != null) {
            wanted.each(LabelFamily.HYPERV, hyperv.stream());
        }
        Boolean realtime = libvirt.realtime();
        if (realtime != null) {
            wanted.flag(LabelFamily.REALTIME, realtime);
        }
        wanted.dropRetiredKeys();
    }

    private void models() {
        List<String> all = Stream.concat(libvirt.usableModels().stream(), libvirt.unusableModels().stream())
                .toList();
        if (!all.isEmpty() && policy instanceof VmPolicy.Known known) {
            wanted.each(LabelFamily.CPU_MODEL, libvirt.usableModels().stream().filter(known::isCurrent));
            wanted.each(LabelFamily.CPU_MODEL_MIGRATION, all.stream().filter(known::isCurrent));
        }
    }

    private void features() {
        if (!libvirt.features().isEmpty()) {
            wanted.each(LabelFamily.CPU_FEATURE, libvirt.features().stream());
        }
    }

    private void hostModel() {
        HostModel model = libvirt.hostModel();
        if (model == null) {
            return;
        }
        wanted.each(LabelFamily.HOST_MODEL, given(model.name()));
        wanted.each(LabelFamily.HOST_MODEL_FEATURE, model.requiredFeatures().stream());
        wanted.each(LabelFamily.CPU_VENDOR, given(model.vendor()));
        if (policy instanceof VmPolicy.Known known) {
            wanted.flag(LabelFamily.OBSOLETE_HOST_MODEL, given(model.name()).anyMatch(known.configured()::contains));
        }
    }

    /** Both come from one file, so its machine types also vouch for the absence of a timer. */
    private void machineTypesAndTimer() {
        if (libvirt.machineTypes().isEmpty()) {
            return;
        }
        wanted.each(LabelFamily.MACHINE_TYPE, libvirt.machineTypes().stream());
        wanted.know(LabelFamily.CPU_TIMER);
        Tsc tsc = libvirt.tsc();
        if (tsc == null) {
            return;
        }
        wanted.put(LabelFamily.CPU_TIMER, "tsc-scalable", Boolean.toString(tsc.scalable()));
        Long frequency = tsc.frequency();
        if (frequency == null) {
            wanted.leave(LabelFamily.CPU_TIMER, TSC_FREQUENCY);
        } else {
            wanted.put(LabelFamily.CPU_TIMER, TSC_FREQUENCY, frequency.toString());
        }
    }

    private void confidentialComputing() {
        boolean encryptedState = libvirt.sev() && libvirt.sevMaxEsGuests() > 0;
        wanted.flag(LabelFamily.SEV, libvirt.sev());
        wanted.flag(LabelFamily.SEV_ES, encryptedState);
        wanted.flag(
                LabelFamily.SEV_SNP, encryptedState && libvirt.launchSecurity().contains("sev-snp"));
        wanted.flag(LabelFamily.TDX, libvirt.tdx());
        wanted.flag(LabelFamily.S390_PV, libvirt.s390Pv());
    }

    private void guestArchitectures(String arch) {
        if (policy instanceof VmPolicy.Known known) {
            wanted.each(
                    LabelFamily.VM_ARCH,
                    known.crossArchitecture()
                            ? Stream.concat(Stream.of(arch), libvirt.emulatedArchs().stream())
                            : Stream.empty());
        }
    }

    private static Stream<String> given(@Nullable String name) {
        return name == null || name.isEmpty() ? Stream.empty() : Stream.of(name);
    }
}
