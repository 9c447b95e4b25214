package io.trimtab.cli.input;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A file of settings in Spring's YAML form, as flat keys. A list becomes its items with commas between. */
public final class ConfigFile implements Documents {
    private final Map<String, String> values = new LinkedHashMap<>();

    private ConfigFile() {}

    public static Map<String, String> read(Path file) {
        var config = new ConfigFile();
        DocumentReader.read(file, config);
        return config.values;
    }

    @Override
    public void item(JsonNode item, Lined.Mapping soFar) {
        throw notSettings(soFar);
    }

    @Override
    public void document(JsonNode document) {
        if (!document.isObject() || document.has("apiVersion")) {
            throw notSettings(document);
        }
        document.forEachEntry(this::flatten);
    }

    private void flatten(String key, JsonNode value) {
        if (value.isObject()) {
            // Spring has users put brackets round a key with unusual characters.
            value.forEachEntry((name, inner) -> flatten(key + "." + name.replaceAll("^\\[(.*)]$", "$1"), inner));
        } else if (value.isArray()) {
            values.put(key, value.valueStream().map(item -> text(key, item)).collect(Collectors.joining(",")));
        } else {
            values.put(key, text(key, value));
        }
    }

    private static String text(String key, JsonNode value) {
        if (value.isContainer()) {
            throw new Problem(Lined.lineOf(value, 1), key + ": a list's items must be single values");
        }
        return value.isNull() ? "" : value.asString();
    }

    private static Problem notSettings(JsonNode document) {
        return new Problem(Lined.lineOf(document, 1), "expected settings, as in `trimtab: {safety: {dry-run: true}}`");
    }
}
