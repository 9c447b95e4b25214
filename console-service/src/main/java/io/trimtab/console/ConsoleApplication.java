package io.trimtab.console;

import io.trimtab.common.app.TrimtabApplication;

public final class ConsoleApplication {
    private ConsoleApplication() {}

    public static void main(String[] args) {
        TrimtabApplication.run(new ConsoleModule(), args);
    }
}
