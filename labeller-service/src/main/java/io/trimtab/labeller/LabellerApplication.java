package io.trimtab.labeller;

import io.trimtab.common.app.TrimtabApplication;

/** The labeller as a process of its own. */
public final class LabellerApplication {
    private LabellerApplication() {}

    public static void main(String[] args) {
        TrimtabApplication.run(new LabellerModule(), args);
    }
}
