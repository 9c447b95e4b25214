package io.trimtab.common.settings;

import io.trimtab.common.BadInputException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The values that the user gave. Keys compare as Spring's do, without case or punctuation, so {@code dry-run},
 * {@code dryRun} and {@code TRIMTAB_SAFETY_DRY_RUN} name the same one. Spring's Binder is not used: it drops characters
 * from map keys, and cannot name the nearest known key.
 */
public final class Settings {
    public static final Settings DEFAULTS = new Settings(Map.of());

    private static final Pattern PUNCTUATION = Pattern.compile("[-_.]");

    /** By relaxed key. */
    private final Map<String, Map.Entry<String, String>> given;

    private Settings(Map<String, Map.Entry<String, String>> given) {
        this.given = given;
    }

    public static Settings of(Map<String, String> values) {
        return DEFAULTS.with(values);
    }

    /** These settings, overridden by those values. */
    public Settings with(Map<String, String> values) {
        var merged = new TreeMap<>(given);
        values.forEach((key, value) -> merged.put(relaxed(key), Map.entry(key, value.strip())));
        return new Settings(merged);
    }

    public Settings with(Setting<?> setting, String value) {
        return with(Map.of(setting.key(), value));
    }

    public <T> T get(Setting<T> setting) {
        Map.Entry<String, String> entry = given.get(relaxed(setting.key()));
        try {
            return setting.parser().apply(entry == null ? setting.defaultValue() : entry.getValue());
        } catch (IllegalArgumentException invalid) {
            throw new BadInputException(setting.key() + ": " + invalid.getMessage(), invalid);
        }
    }

    public boolean has(Setting<?> setting) {
        return given.containsKey(relaxed(setting.key()));
    }

    /** The names that a setting's wildcard has been given. */
    public SortedSet<String> names(Setting<?> wildcard) {
        return given.values().stream()
                .flatMap(entry -> wildcard.nameIn(entry.getKey()).stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * Throws for the first value that is invalid, or key that is not among those known.
     *
     * @param othersSections sections such as {@code updater} that this process leaves to another to check
     */
    public void check(Collection<Setting<?>> known, Collection<String> othersSections) {
        var unknown = new TreeMap<>(given);
        for (Setting<?> setting : known) {
            List<? extends Setting<?>> concrete = setting.key().contains("*")
                    ? names(setting).stream().map(setting::named).toList()
                    : List.of(setting);
            for (Setting<?> each : concrete) {
                if (unknown.remove(relaxed(each.key())) != null) {
                    get(each);
                }
            }
        }
        unknown.keySet()
                .removeIf(key -> othersSections.stream().anyMatch(section -> key.startsWith("trimtab" + section)));
        if (!unknown.isEmpty()) {
            String key = unknown.firstEntry().getValue().getKey();
            throw new BadInputException("unknown setting %s; the nearest known one is %s"
                    .formatted(
                            key,
                            Spelling.nearest(
                                    key, known.stream().map(Setting::key).toList())));
        }
    }

    static String relaxed(String key) {
        return PUNCTUATION.matcher(key).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
