package io.trimtab.sizing.internal.size;

import io.trimtab.common.model.Container;
import io.trimtab.common.model.Quantity;
import io.trimtab.common.model.Resources;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Arithmetic on millicores and bytes, and their wording. A result past the largest long stops there. */
public final class Amounts {
    public static final List<String> CPU_AND_MEMORY = List.of(Resources.CPU, Resources.MEMORY);

    private static final BigInteger LARGEST = BigInteger.valueOf(Long.MAX_VALUE);

    private Amounts() {}

    /** 0 where there is none. */
    public static long of(Map<String, Long> amounts, String resource) {
        return amounts.getOrDefault(resource, 0L);
    }

    /** {@code amount × over / under}, rounded down. */
    public static long scale(long amount, long over, long under) {
        long product = amount * over;
        boolean exact = product >= 0 && under > 0 && Math.multiplyHigh(amount, over) == 0;
        return exact ? product / under : scale(amount, over, BigInteger.valueOf(under), RoundingMode.FLOOR);
    }

    public static long scale(long amount, long over, BigInteger under, RoundingMode rounding) {
        BigInteger product = BigInteger.valueOf(amount).multiply(BigInteger.valueOf(over));
        return clamp(new BigDecimal(product)
                .divide(new BigDecimal(under), 0, rounding)
                .toBigInteger());
    }

    public static long clamp(BigInteger amount) {
        return amount.min(LARGEST).max(LARGEST.negate()).longValueExact();
    }

    /** How much more the containers have in all after a change than before it. Negative for less. */
    public static long growth(
            List<Container> containers, ToLongFunction<Container> before, ToLongFunction<Container> after) {
        BigInteger growth = BigInteger.ZERO;
        for (Container container : containers) {
            growth = growth.add(BigInteger.valueOf(after.applyAsLong(container) - before.applyAsLong(container)));
        }
        return clamp(growth);
    }

    /** As in {@code 500m cpu}. */
    public static String text(String resource, long amount) {
        return Quantity.format(resource, amount) + " " + resource;
    }

    public static String text(Map<String, Long> amounts) {
        return amounts.isEmpty()
                ? "nothing"
                : new TreeMap<>(amounts)
                        .entrySet().stream()
                                .map(amount -> text(amount.getKey(), amount.getValue()))
                                .collect(Collectors.joining(" and "));
    }
}
