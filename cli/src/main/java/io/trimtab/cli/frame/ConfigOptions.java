package io.trimtab.cli.frame;

import io.trimtab.cli.input.ConfigFile;
import io.trimtab.common.BadInputException;
import io.trimtab.common.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Option;

/** {@code --config} and {@code --set}, which every command takes. */
public final class ConfigOptions {
    @Option(names = "--config", paramLabel = "FILE", order = 90, description = "Settings, as Spring YAML.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--set", paramLabel = "KEY=VALUE", order = 91, description = "One setting; wins over --config. Repeatable.")
    private List<String> assignments = new ArrayList<>();

    /** The {@code trimtab.*} settings, all known and valid. */
    public Settings settings() {
        var own = new LinkedHashMap<>(properties());
        own.keySet().removeIf(key -> !key.toLowerCase(Locale.ROOT).startsWith("trimtab"));
        Settings settings = Settings.of(own);
        settings.check(Catalog.settings(), List.of());
        return settings;
    }

    /** All that was given, Spring's own keys included, flat and unchecked. The later entry wins. */
    public Map<String, String> properties() {
        var properties = new LinkedHashMap<String, String>();
        files.forEach(file -> properties.putAll(ConfigFile.read(file)));
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            if (equals < 1) {
                throw new BadInputException("--set takes KEY=VALUE, as in --set trimtab.safety.dry-run=true; \"%s\" is not that.".formatted(assignment));
            }
            properties.put(assignment.substring(0, equals).strip(), assignment.substring(equals + 1));
        }
        return properties;
    }
}
