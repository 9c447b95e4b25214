package io.trimtab.labeller;

import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.NodeFacts.Cell;
import io.trimtab.common.model.NodeFacts.Cpu;
import io.trimtab.common.rules.LabelFamily;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@code trimtab.io/} families, which need no libvirt. */
final class HostLabels {
    /** What each x86-64 level adds to the one before, as {@code /proc/cpuinfo} spells it. */
    private static final List<List<String>> LEVELS = List.of(
            List.of("lm", "cmov", "cx8", "fpu", "fxsr", "mmx", "syscall", "sse", "sse2"),
            List.of("cx16", "lahf_lm", "popcnt", "pni", "sse4_1", "sse4_2", "ssse3"),
            List.of("avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe", "xsave"),
            List.of("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"));

    private HostLabels() {}

    static void add(NodeFacts.Spec facts, List<String> labelledFlags, WantedLabels wanted) {
        Cpu cpu = facts.cpu();
        if (cpu != null) {
            flags(Set.copyOf(cpu.flags()), labelledFlags, wanted);
            Integer threads = cpu.threadsPerCore();
            if (threads != null) {
                wanted.put(LabelFamily.SMT, "", Boolean.toString(threads > 1));
            }
        }
        if (!facts.cells().isEmpty()) {
            wanted.put(
                    LabelFamily.NUMA_CELLS,
                    "",
                    Long.toString(
                            facts.cells().stream().filter(HostLabels::hasCpus).count()));
            wanted.each(
                    LabelFamily.HUGEPAGES,
                    facts.cells().stream()
                            .flatMap(cell -> cell.hugepages().entrySet().stream())
                            .filter(pages -> pages.getValue() > 0)
                            .map(Map.Entry::getKey));
        }
    }

    private static void flags(Set<String> flags, List<String> labelled, WantedLabels wanted) {
        if (flags.isEmpty()) {
            return;
        }
        wanted.each(LabelFamily.CPU_FLAG, labelled.stream().filter(flags::contains));
        wanted.know(LabelFamily.X86_64_LEVEL);
        long level = LEVELS.stream().takeWhile(flags::containsAll).count();
        if (level > 0) {
            wanted.put(LabelFamily.X86_64_LEVEL, "", Long.toString(level));
        }
    }

    private static boolean hasCpus(Cell cell) {
        return cell.cpus() != null && !cell.cpus().isBlank();
    }
}
