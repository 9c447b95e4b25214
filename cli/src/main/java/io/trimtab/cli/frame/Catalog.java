package io.trimtab.cli.frame;

import io.trimtab.common.decide.Service;
import io.trimtab.common.project.KeptAnnotations;
import io.trimtab.common.rules.Platform;
import io.trimtab.common.settings.Safety;
import io.trimtab.common.settings.Setting;
import io.trimtab.common.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** Every service and setting that the command knows. */
public final class Catalog {
    private Catalog() {}

    /** The services that {@code plan} asks, in the order in which it shows them. */
    public static List<Service<?>> deciders(Settings settings) {
        var services = new ArrayList<Service<?>>();
        // health

        // updater

        // labeller

        // topology

        return services;
    }

    /** Any other {@code trimtab.*} key is bad input. */
    public static List<Setting<?>> settings() {
        var settings = new ArrayList<Setting<?>>();
        settings.addAll(Safety.SETTINGS);
        settings.addAll(Platform.SETTINGS);
        // watcher

        // health

        // updater

        // labeller

        // topology

        // actuator

        // console

        // agent

        return settings.stream().distinct().toList();
    }

    /** The annotations that these settings make some service read. */
    public static KeptAnnotations annotations(Settings settings) {
        return new KeptAnnotations(deciders(settings).stream().flatMap(service -> service.annotations().stream()).toList());
    }
}
