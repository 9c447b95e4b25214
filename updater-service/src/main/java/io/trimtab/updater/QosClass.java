package io.trimtab.updater;

import io.trimtab.common.model.Container;
import io.trimtab.common.model.Pod;
import java.util.stream.Stream;

/** The API server refuses a resize that would move a pod to another class. */
final class QosClass {
    private QosClass() {}

    static String of(Pod pod) {
        boolean anySet = false;
        boolean allFixed = true;
        for (Container container : Stream.concat(pod.initContainers().stream(), pod.containers().stream())
                .toList()) {
            for (String resource : Amounts.CPU_AND_MEMORY) {
                long request = Amounts.of(container.spec().requests(), resource);
                long limit = Amounts.of(container.spec().limits(), resource);
                anySet |= request != 0 || limit != 0;
                allFixed &= limit != 0 && request == limit;
            }
        }
        if (!anySet) {
            return "BestEffort";
        }
        return allFixed ? "Guaranteed" : "Burstable";
    }
}
