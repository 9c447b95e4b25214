package io.trimtab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.e2e.harness.Dockerfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The package's launcher, with a {@code java} that only records how it was called. */
class LauncherFlagsTest {
    private static final Path PROJECT = Path.of("..");

    @TempDir
    Path home;

    @BeforeEach
    void install() throws IOException {
        Files.createDirectories(home.resolve("bin"));
        Files.copy(PROJECT.resolve("cli/src/dist/bin/trimtab"), home.resolve("bin/trimtab"));
        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"17.0.15\"\n");
        Path java = Files.writeString(home.resolve("bin/java"), "#!/bin/sh\necho \"$*\" >>\"$JAVA_HOME/calls\"\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();
    }

    @Test
    void servicesGetTheFlagsOfTheirImages() throws Exception {
        var ofImage = flags(Dockerfile.in(PROJECT).entryPoint("service"));
        // A pod has its memory limit to itself. A machine's memory is shared, so there the heap starts small.
        assertThat(ofImage.remove("-XX:InitialRAMPercentage=50")).isTrue();

        assertThat(flagsFor("run", "--services", "updater")).containsExactlyInAnyOrderElementsOf(ofImage);
        assertThat(flagsFor("run", "--services=updater")).containsExactlyInAnyOrderElementsOf(ofImage);
    }

    @Test
    void theActuatorAlsoGetsTheFlagOfItsDeployment() throws Exception {
        String flag = "-XX:TieredStopAtLevel=1";
        assertThat(PROJECT.resolve("k8s/base/services/actuator.yaml")).content().contains(flag);

        assertThat(flagsFor("run", "--services", "actuator")).contains(flag);
        assertThat(flagsFor("run", "--services=actuator,updater")).doesNotContain(flag);
    }

    @Test
    void theAgentGetsTheFlagsOfItsImage() throws Exception {
        assertThat(flagsFor("agent")).containsAll(flags(Dockerfile.in(PROJECT).entryPoint("agent")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "agent", "demo"})
    void whatRunsForLongStartsOneJvmAndBuildsNoArchive(String command) throws Exception {
        assertThat(calls(command)).singleElement().asString().doesNotContain("Archive");
    }

    @Test
    void aShortCommandBuildsTheArchiveFirst() throws Exception {
        assertThat(calls("plan")).hasSize(2).first().asString().contains("-XX:ArchiveClassesAtExit");
    }

    private List<String> flagsFor(String... arguments) throws Exception {
        List<String> calls = calls(arguments);
        List<String> flags =
                flags(List.of(calls.get(calls.size() - 1).split(" -cp ", 2)[0].split(" ", -1)));
        // These keep a command's standard output for its result.
        flags.removeAll(List.of("-Xlog:disable", "-XX:+DisplayVMOutputToStderr"));
        return flags;
    }

    private static List<String> flags(List<String> words) {
        return new ArrayList<>(words.stream()
                .filter(word -> word.startsWith("-X") || word.startsWith("--"))
                .toList());
    }

    private List<String> calls(String... arguments) throws Exception {
        var builder = new ProcessBuilder("sh", home.resolve("bin/trimtab").toString());
        builder.command().addAll(List.of(arguments));
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().put("JAVA_HOME", home.toString());
        assertThat(builder.start().waitFor()).isZero();
        return Files.readAllLines(home.resolve("calls"));
    }
}
