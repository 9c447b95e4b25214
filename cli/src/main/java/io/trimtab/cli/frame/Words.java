package io.trimtab.cli.frame;

import java.util.Locale;

/** Wording for results. */
public final class Words {
    private Words() {}

    /** As in {@code 1 pod} and {@code 1,500 pods}. */
    public static String count(long count, String singular) {
        return String.format(Locale.ROOT, "%,d %s%s", count, singular, count == 1 ? "" : "s");
    }
}
