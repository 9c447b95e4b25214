package io.trimtab.updater;

import io.trimtab.common.app.TrimtabApplication;

public final class UpdaterApplication {
    private UpdaterApplication() {}

    public static void main(String[] args) {
        TrimtabApplication.run(new UpdaterModule(), args);
    }
}
