package io.trimtab.updater;

import io.trimtab.common.model.Vpa;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A VPA's {@code updateMode}. */
enum Mode {
    OFF("Off"),
    INITIAL("Initial"),
    RECREATE("Recreate"),
    AUTO("Auto"),
    IN_PLACE_OR_RECREATE("InPlaceOrRecreate"),
    IN_PLACE("InPlace");

    private final String label;

    Mode(String label) {
        this.label = label;
    }

    /** Empty for a mode that does not exist. */
    static Optional<Mode> of(Vpa vpa) {
        String given = Objects.requireNonNullElse(vpa.updateMode(), RECREATE.label);
        return Stream.of(values()).filter(mode -> mode.label.equals(given)).findFirst();
    }

    String label() {
        return label;
    }

    boolean updatesRunningPods() {
        return this != OFF && this != INITIAL;
    }

    boolean resizes() {
        return this == IN_PLACE_OR_RECREATE || this == IN_PLACE;
    }
}
