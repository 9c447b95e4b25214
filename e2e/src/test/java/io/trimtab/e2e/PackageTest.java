package io.trimtab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the build ships, away from the checkout. It needs {@code mvn package} or {@code verify} to have made it. */
class PackageTest {
    @TempDir
    static Path dir;

    private static Path home;

    @BeforeAll
    static void unpack() throws IOException {
        home = Files.createDirectory(dir.resolve("some where"));
        run("tar", "-xzf", built(".tar.gz"), "--strip-components=1", "-C", home);
    }

    @Test
    void thePackageAndTheJarGiveTheSamePlan() throws IOException {
        Path link = Files.createSymbolicLink(dir.resolve("kubectl-trimtab"), home.resolve("bin/kubectl-trimtab"));
        Path example = home.resolve("share/trimtab/example.yaml");

        assertThat(run(link, "plan", "-f", example))
                .contains("ResizePod")
                .isEqualTo(run(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        built("-app.jar"),
                        "plan",
                        "-f",
                        example));
        assertThat(home.resolve("cache"))
                .isDirectoryContaining(archive -> archive.toFile().length() > 0);
    }

    @Test
    void knowsItsVersionAndTakesTheUsersCollector() throws IOException {
        assertThat(run("env", "JAVA_OPTS=-XX:+UseParallelGC -Xmx64m", home.resolve("bin/trimtab"), "--version"))
                .matches("trimtab \\d+\\.\\d+\\S*\n");
    }

    @Test
    void completesForKubectl() throws IOException {
        assertThat(run(home.resolve("bin/kubectl_complete-trimtab"), "run", "--dry"))
                .isEqualTo("--dry-run\n:4\n");
    }

    private static Path built(String ending) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("../cli/target").toAbsolutePath())) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
                    .orElseThrow(() -> new AssertionError("cli/target has no *" + ending + "; run mvn verify"));
        }
    }

    /** Gives both output streams together, so that any stray message shows. */
    private static String run(Object... command) throws IOException {
        var builder = new ProcessBuilder(
                        Stream.of(command).map(Object::toString).toList())
                .directory(dir.toFile())
                .redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }
}
