package io.trimtab.cli.frame;

import io.trimtab.actuator.ActuatorModule;
import io.trimtab.agent.AgentSettings;
import io.trimtab.common.app.CommonSettings;
import io.trimtab.common.app.ServiceModule;
import io.trimtab.common.decide.Service;
import io.trimtab.common.project.KeptAnnotations;
import io.trimtab.common.settings.Setting;
import io.trimtab.common.settings.Settings;
import io.trimtab.console.ConsoleModule;
import io.trimtab.health.HealthModule;
import io.trimtab.health.HealthService;
import io.trimtab.labeller.LabellerModule;
import io.trimtab.labeller.LabellerService;
import io.trimtab.topology.TopologyModule;
import io.trimtab.topology.TopologyService;
import io.trimtab.updater.UpdaterModule;
import io.trimtab.updater.UpdaterService;
import io.trimtab.watcher.WatcherModule;
import java.util.ArrayList;
import java.util.List;

/** Every service and setting that the command knows. */
public final class Catalog {
    private Catalog() {}

    /** The services that {@code plan} asks, in the order in which it shows them. */
    public static List<Service<?>> deciders(Settings settings) {
        var services = new ArrayList<Service<?>>();
        services.add(HealthService.from(settings));

        services.add(UpdaterService.from(settings));

        services.add(LabellerService.from(settings));

        services.add(TopologyService.from(settings));

        return services;
    }

    /** The services that {@code run} starts. */
    public static List<ServiceModule> modules() {
        var modules = new ArrayList<ServiceModule>();
        modules.add(new WatcherModule());

        modules.add(new HealthModule());

        modules.add(new UpdaterModule());

        modules.add(new LabellerModule());

        modules.add(new TopologyModule());

        // actuator
        modules.add(new ActuatorModule());

        modules.add(new ConsoleModule());

        return modules;
    }

    /** Any other {@code trimtab.*} key is bad input. */
    public static List<Setting<?>> settings() {
        var settings = new ArrayList<>(CommonSettings.ALL);
        modules().forEach(module -> settings.addAll(module.settings()));
        settings.addAll(AgentSettings.SETTINGS);

        return settings.stream().distinct().toList();
    }

    /** The annotations that these settings make some service read. */
    public static KeptAnnotations annotations(Settings settings) {
        return new KeptAnnotations(deciders(settings).stream()
                .flatMap(service -> service.annotations().stream())
                .toList());
    }
}
