package io.trimtab.console.api;

import io.trimtab.common.model.Quantity;
import io.trimtab.common.model.Resources;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Amounts for people. Recommendations are rarely round, so bytes are rounded to a tenth of their unit. */
public final class Amounts {
    private static final List<String> UNITS = List.of("Mi", "Gi", "Ti", "Pi", "Ei");

    private Amounts() {}

    public static String text(String resource, @Nullable Long amount) {
        if (amount == null) {
            return "none";
        }
        boolean bytes = resource.endsWith(Resources.MEMORY)
                || resource.endsWith("storage")
                || resource.startsWith("hugepages-");
        if (!bytes || amount < 1 << 20) {
            return Quantity.format(resource, amount);
        }
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(amount)) / 10;
        BigDecimal scaled =
                BigDecimal.valueOf(amount).divide(BigDecimal.valueOf(1L << (10 * power)), 1, RoundingMode.HALF_UP);
        return scaled.stripTrailingZeros().toPlainString() + UNITS.get(power - 2);
    }
}
