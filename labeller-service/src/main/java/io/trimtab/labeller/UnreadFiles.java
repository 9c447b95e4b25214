package io.trimtab.labeller;

import io.trimtab.common.rules.LabelFamily;
import java.util.List;

/** In two families the facts look alike for a file that is absent and one that is unreadable. The problems tell them apart. */
final class UnreadFiles {
    private UnreadFiles() {}

    /** @param problems each as the agent words it: {@code file: cause} */
    static void spareLabels(List<String> problems, WantedLabels wanted) {
        for (String problem : problems) {
            String file = problem.split(":", 2)[0];
            if (file.contains("/hugepages")) {
                wanted.knowInPart(LabelFamily.HUGEPAGES);
            } else if (file.startsWith("virsh_domcapabilities_")) {
                wanted.knowInPart(LabelFamily.VM_ARCH);
            }
        }
    }
}
