package io.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrimtabTest {
    @TempDir
    Path dir;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            paln                                          | the nearest is plan.
            plan --nwo 1                                  | the nearest is --now. See `trimtab plan --help`
            plan -o yaml                                  | "yaml" is not text or json
            plan -f - --now yesterday                     | --now: "yesterday" is not an RFC 3339 time
            plan -f - --context prod                      | either -f or a cluster
            plan -f no/such.yaml                          | no/such.yaml: no such file
            plan -f - --set dry-run                       | --set takes KEY=VALUE
            plan -f - --set trimtab.safety.dryrn=true     | the nearest known one is trimtab.safety.dry-run
            plan -f - --set safety.dry-run=true           | the nearest known one is trimtab.safety.dry-run
            plan -f - --set trimtab.safety.action-ttl=a=b | trimtab.safety.action-ttl: "a=b" is not a duration
            plan -f - --config no/such.yaml               | no/such.yaml: no such file
            plan --kubeconfig no/such                     | no/such
            plan --kubeconfig no/such --context=          | --context is empty
            pause                                         | --reason
            pause --reason=                               | --reason is empty
            pause --reason why --for 30                   | --for: "30" is not a duration
            resume -n Not_A_Name                          | is not a DNS label
            prune --yes --set trimtab.safety.dry-run=true | dry-run is true
            """)
    void badUsageGetsOneMessage(String line, String message) {
        // Were a check to fail, these must not reach the developer's own cluster.
        String nowhere = line.matches("(pause|resume|prune).*") ? " --kubeconfig no/such" : "";

        Cli.run((Object[]) (line + nowhere).split(" ")).assertRefused(message);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            --port 0 --services helth                    | there is no service "helth"
            --port 0 --set trimtab.kafka.partitions=none | trimtab.kafka.partitions
            --port 0 --bootstrap-servers kafka           | is not a list of host:port
            --port 0                                     | no/such
            --port 70000                                 | Give --port a number
            --port TAKEN                                 | choose another with --port
            --port 0 --kafka-port TAKEN                  | choose another with --kafka-port
            --port 0 --extender-port TAKEN               | choose another with --extender-port
            """)
    void runRefusesBeforeItWritesAnything(String flags, String message) throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String line = "run --kubeconfig no/such --data-dir=%s %s"
                    .formatted(dir.resolve("data"), flags.replace("TAKEN", "" + taken.getLocalPort()));

            Cli.run((Object[]) line.split(" ")).assertRefused(message);
        }
        assertThat(dir).isEmptyDirectory();
    }

    @Test
    void runLeavesALaterVersionsDataAlone() throws IOException {
        Path marker = Files.writeString(dir.resolve("trimtab.format"), "2\n");

        Cli.run("run", "--port=0", "--services=health", "--data-dir", dir)
                .assertRefused("has format \"2\"", "--data-dir");
        Cli.run("run", "--port=0", "--services=health", "--data-dir", marker).assertRefused("is a file");

        assertThat(dir.toFile().list()).containsExactly("trimtab.format");
    }

    @Test
    void everyCommandTakesHelpAndSettings() {
        List<String> commands = Cli.run("__complete", "--", "")
                .out()
                .lines()
                .filter(word -> word.matches("[a-z].*"))
                .toList();

        assertThat(commands).contains("run", "plan", "pause", "resume", "prune").allSatisfy(command -> {
            Cli help = Cli.run(command, "--help");
            assertThat(help.status()).isZero();
            assertThat(help.out()).contains("--config", "--set");
        });
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            pl                            | plan :4
            plan --ku                     | --kubeconfig :4
            plan -o j                     | json :4
            plan -f du                    | :0
            run --set trimtab.safety.dr   | trimtab.safety.dry-run :4
            """)
    void completesForKubectl(String typed, String answer) {
        assertThat(Cli.run((Object[]) ("__complete -- " + typed).split(" "))
                        .out()
                        .lines())
                .containsExactly(answer.split(" "));
    }

    @Test
    void printsAShellCompletionScript() {
        assertThat(Cli.run("completion").out()).contains("complete -F _complete_trimtab", "--kubeconfig");
    }
}
