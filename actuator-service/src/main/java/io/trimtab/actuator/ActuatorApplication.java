package io.trimtab.actuator;

import io.trimtab.common.app.TrimtabApplication;

public final class ActuatorApplication {
    private ActuatorApplication() {}

    public static void main(String[] args) {
        TrimtabApplication.run(new ActuatorModule(), args);
    }
}
