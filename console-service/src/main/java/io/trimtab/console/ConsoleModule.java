package io.trimtab.console;

import io.trimtab.common.app.ServiceModule;
import io.trimtab.common.settings.Setting;
import io.trimtab.common.settings.Values;
import java.util.List;

public final class ConsoleModule implements ServiceModule {
    static final String NAME = "console";

    static final Setting<Integer> MAX_OUTCOMES = new Setting<>(
            "trimtab.console.max-outcomes",
            "20000",
            Values.integer(1, 10_000_000),
            "The console keeps this many applied disruptions in memory, and as many other outcomes. The oldest go first.");

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(MAX_OUTCOMES);
    }

    @Override
    public Class<?> configuration() {
        return ConsoleConfiguration.class;
    }
}
