package io.trimtab.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.common.settings.Setting;
import io.trimtab.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps docs/settings.md true to the declarations. With {@code -DrewriteDocs} it rewrites the page's tables. */
class SettingsReferenceTest {
    private static final Path PAGE = Path.of("../docs/settings.md");
    private static final String MARKER = "<!-- Generated from here on. -->\n";

    @Test
    void thePageListsEverySettingAsDeclared() throws IOException {
        String page = Files.readString(PAGE);
        String wanted = page.substring(0, page.indexOf(MARKER)) + MARKER + tables();
        if (Boolean.getBoolean("rewriteDocs")) {
            Files.writeString(PAGE, wanted);
        }

        assertThat(Files.readString(PAGE))
                .as("docs/settings.md, whose last paragraph before the tables says how to rewrite it")
                .isEqualTo(wanted);
    }

    @Test
    void everyDefaultIsValidAndAKeyHasOnlyOne() {
        Map<String, List<Setting<?>>> byKey = Catalog.settings().stream().collect(Collectors.groupingBy(Setting::key));

        assertThat(byKey).allSatisfy((key, declarations) -> {
            assertThat(declarations)
                    .extracting(Setting::defaultValue)
                    .containsOnly(declarations.get(0).defaultValue());
            assertThat(declarations.get(0).doc()).as(key).isNotBlank();
            if (!key.contains("*")) {
                Settings.DEFAULTS.get(declarations.get(0));
            }
        });
    }

    private static String tables() {
        var sections = new TreeMap<String, Map<String, String>>();
        for (Setting<?> setting : Catalog.settings()) {
            String[] parts = setting.key().split("\\.", 3);
            String prefix = parts.length < 3 ? "trimtab." : "trimtab." + parts[1] + ".";
            String key = setting.key()
                    .substring(prefix.length())
                    .replace("**", "KEY")
                    .replace("*", "NAME");
            String value = setting.defaultValue().isEmpty()
                    ? ""
                    : "`" + setting.defaultValue().replace(",", ", ") + "`";
            sections.computeIfAbsent(prefix, first -> new LinkedHashMap<>())
                    .putIfAbsent(
                            key,
                            "| `%s` | %s | %s |\n"
                                    .formatted(key, value, setting.doc().replace("|", "\\|")));
        }
        var text = new StringBuilder();
        sections.forEach((prefix, rows) ->
                text.append("\n## `%s`\n\n| Key | Default | Meaning |\n| --- | --- | --- |\n%s"
                        .formatted(prefix, String.join("", rows.values()))));
        return text.toString();
    }
}
