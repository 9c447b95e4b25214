package io.trimtab.watcher;

import io.trimtab.common.app.TrimtabApplication;

public final class WatcherApplication {
    private WatcherApplication() {}

    public static void main(String[] args) {
        TrimtabApplication.run(new WatcherModule(), args);
    }
}
