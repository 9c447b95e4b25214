package io.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's own logic, in a small checkout whose Maven is a script that counts its calls. */
class LauncherTest {
    @TempDir
    Path dir;

    private Path checkout;
    private Path source;
    private Path link;

    @BeforeEach
    void layOutACheckout() throws IOException {
        checkout = dir.resolve("my checkout");
        Stream.of("pom.xml", ".mvn/jvm.config", "cli/pom.xml", "cli/src/dist/x", "cli/src/assembly/x")
                .forEach(file -> write(checkout.resolve(file), ""));
        source = write(checkout.resolve("cli/src/main/Word"), "one");
        link = Files.createSymbolicLink(
                dir.resolve("link"),
                dir.relativize(write(checkout.resolve("trimtab"), Files.readString(Path.of("../trimtab")))));
        write(dir.resolve("tools/mvn"), """
                #!/bin/sh
                echo build >>builds
                echo "Maven's chatter"
                [ "$(cat cli/src/main/Word)" != broken ] || exit 1
                cat >/dev/null
                bin=cli/target/launcher/trimtab-1/trimtab-1/bin
                mkdir -p $bin
                printf '#!/bin/sh\\necho %s "$1" "$(cat)"\\n' "$(cat cli/src/main/Word)" >$bin/trimtab
                chmod +x $bin/trimtab
                """);
    }

    @Test
    void callsAtTheSameTimeShareOneBuildAndKeepTheirInputAndOutput() throws IOException {
        List<Process> calls = List.of(launch(Map.of()), launch(Map.of()), launch(Map.of()));

        assertThat(calls).map(LauncherTest::finish).extracting(Cli::out).containsOnly("one two  words input\n");
        assertThat(checkout.resolve("builds")).hasContent("build");
    }

    @Test
    void buildsAgainWhenContentsChangeWhateverTheirTimes() throws IOException {
        finish(launch(Map.of()));
        Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
        write(checkout.resolve("cli/target/classes/left-by-verify"), "");
        assertThat(finish(launch(Map.of())).err()).isEmpty();

        Files.setLastModifiedTime(write(source, "two"), FileTime.fromMillis(0));
        assertThat(finish(launch(Map.of())).out()).startsWith("two");
    }

    @Test
    void aFailedBuildShowsWhyAndRunsNothingStale() throws IOException {
        finish(launch(Map.of()));
        write(source, "broken");

        Cli failed = finish(launch(Map.of()));

        assertThat(failed.err()).contains("Maven's chatter", "The build failed");
        assertThat(failed.out()).isEmpty();
        assertThat(failed.status()).isEqualTo(1);
    }

    @Test
    void namesTheJdkThatItNeeds() throws IOException {
        write(dir.resolve("old/bin/javac"), "#!/bin/sh\necho javac 11.0.2");

        for (String home : List.of("old", "none")) {
            assertThat(finish(launch(Map.of("JAVA_HOME", dir.resolve(home).toString())))
                            .err())
                    .hasLineCount(1)
                    .contains("JDK, 17 or later");
        }
    }

    private Process launch(Map<String, String> variables) throws IOException {
        var builder = new ProcessBuilder("sh", link.toString(), "two  words")
                .redirectInput(write(dir.resolve("input-" + UUID.randomUUID()), "input")
                        .toFile());
        builder.environment().put("PATH", dir.resolve("tools") + ":" + System.getenv("PATH"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(variables);
        return builder.start();
    }

    private static Cli finish(Process process) {
        try {
            String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Cli(process.onExit().join().exitValue(), out, err);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Path write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            assertThat(Files.writeString(file, text).toFile().setExecutable(true))
                    .isTrue();
            return file;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
