package io.trimtab.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.cli.Cli;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.rules.Platform;
import io.trimtab.common.settings.Safety;
import io.trimtab.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ConfigOptionsTest {
    @Test
    void readsSpringYamlAndLetsSetWin(@TempDir Path dir) throws IOException {
        Path file = Files.writeString(dir.resolve("trimtab.yaml"), """
                trimtab:
                  safety: {dryRun: "${NO_SUCH_VARIABLE:yes}", action-ttl: 10s}
                  platform.namespaces: [kube-system, infra]
                  health:
                    # node-selector: pool=mixed
                  kafka:
                    properties:
                      "[security.protocol]": SSL
                logging.level.root: INFO
                """);

        var options = CommandLine.populateCommand(
                new ConfigOptions(),
                "--set",
                "trimtab.safety.action-ttl=20s",
                "--config",
                file.toString(),
                "--set",
                "trimtab.safety.opt-out-annotations=a=b,c=d");

        Settings settings = options.settings();
        assertThat(settings.get(Safety.DRY_RUN)).isTrue();
        assertThat(settings.get(Safety.ACTION_TTL)).hasSeconds(20);
        assertThat(settings.get(Safety.OPT_OUT_ANNOTATIONS)).containsExactly(Map.entry("a", "b"), Map.entry("c", "d"));
        assertThat(settings.get(Platform.NAMESPACES)).containsExactly("kube-system", "infra");
        assertThat(settings.names(KafkaSettings.PROPERTIES)).containsExactly("security.protocol");
        assertThat(options.springProperties()).isEqualTo(Map.of("logging.level.root", "INFO"));
    }

    @Test
    void refusesAProfileRatherThanApplyingItAlways(@TempDir Path dir) throws IOException {
        Path file = Files.writeString(
                dir.resolve("trimtab.yaml"),
                "trimtab.safety.dry-run: true\n---\nspring.config.activate.on-profile: live\ntrimtab.safety.dry-run: false");

        Cli.run("plan", "-f", "-", "--config", file).assertRefused("trimtab.yaml:3:", "profiles");
    }
}
