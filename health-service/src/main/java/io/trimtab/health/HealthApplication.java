package io.trimtab.health;

import io.trimtab.common.app.TrimtabApplication;

public final class HealthApplication {
    private HealthApplication() {}

    public static void main(String[] args) {
        TrimtabApplication.run(new HealthModule(), args);
    }
}
