package io.trimtab.local.manifest;

import io.kubernetes.client.custom.Quantity;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Quantities as whole numbers: millicores for {@code cpu}, and bytes or pieces for all else. */
public final class Amounts {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";

    private static final long MEBIBYTE = 1 << 20;

    private Amounts() {}

    public static long parse(String resource, String quantity) {
        return Quantity.fromString(quantity)
                .getNumber()
                .movePointRight(resource.equals(CPU) ? 3 : 0)
                .setScale(0, RoundingMode.CEILING)
                .longValueExact();
    }

    public static String format(String resource, long amount) {
        if (resource.equals(CPU)) {
            return amount % 1000 == 0 ? Long.toString(amount / 1000) : amount + "m";
        }
        return amount > 0 && amount % MEBIBYTE == 0 ? amount / MEBIBYTE + "Mi" : Long.toString(amount);
    }

    /** One entry of a resource list; 0 if it is missing. */
    public static long of(JsonNode resourceList, String resource) {
        return parse(resource, resourceList.path(resource).asString("0"));
    }

    public static Map<String, Long> of(JsonNode resourceList) {
        var amounts = new TreeMap<String, Long>();
        resourceList.forEachEntry((resource, quantity) -> amounts.put(resource, parse(resource, quantity.asString())));
        return amounts;
    }

    /** From a list written as {@code cpu=16,memory=64Gi}. */
    public static Map<String, Long> of(String resourceList) {
        var amounts = new TreeMap<String, Long>();
        Manifest.pairs(resourceList).forEach((resource, quantity) -> amounts.put(resource, parse(resource, quantity)));
        return amounts;
    }
}
