package io.trimtab.updater;

import io.trimtab.common.model.Container;
import io.trimtab.common.model.Resources;
import io.trimtab.common.rules.numa.Requests;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What actions add to a namespace's quota usage. What they free is not counted, since it is not free yet.
 *
 * @param amounts under a ResourceQuota's long names, such as {@code requests.cpu}; all above 0
 */
record Rise(Map<String, Long> amounts) {
    static final Rise NONE = new Rise(Map.of());

    /** @param before each container's resources to count from */
    static Rise of(NewSize size, Function<Container, Resources> before) {
        List<Container> containers = size.pod().containers();
        var amounts = new TreeMap<String, Long>();
        for (String resource : Amounts.CPU_AND_MEMORY) {
            amounts.put(
                    "requests." + resource,
                    Amounts.growth(
                            containers,
                            container -> Amounts.of(before.apply(container).requests(), resource),
                            container -> Amounts.of(size.after(container).requests(), resource)));
            amounts.put(
                    "limits." + resource,
                    Amounts.growth(
                            containers,
                            container -> Amounts.of(before.apply(container).limits(), resource),
                            container -> Amounts.of(size.after(container).limits(), resource)));
        }
        amounts.values().removeIf(amount -> amount <= 0);
        return new Rise(amounts);
    }

    static Rise aboveSpec(NewSize size) {
        return of(size, Container::spec);
    }

    Rise plus(Rise other) {
        var sum = new TreeMap<>(amounts);
        Requests.add(sum, other.amounts);
        return new Rise(sum);
    }

    boolean isAnywhereBelow(Rise other) {
        return other.amounts.entrySet().stream()
                .anyMatch(amount -> Amounts.of(amounts, amount.getKey()) < amount.getValue());
    }
}
