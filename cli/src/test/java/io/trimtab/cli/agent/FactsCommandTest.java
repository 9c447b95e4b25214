package io.trimtab.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.trimtab.cli.Trimtab;
import io.trimtab.common.Json;
import io.trimtab.common.model.CpuSet;
import io.trimtab.common.model.NodeFacts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FactsCommandTest {
    private record Result(int status, String out, String err) {}

    @Test
    void agreesWithLscpuOnCpusThreadsAndCells(@TempDir Path noLibvirt) throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/lscpu")), "lscpu is not installed");
        Process lscpu = new ProcessBuilder("/usr/bin/lscpu", "--parse=CPU,CORE,SOCKET,NODE", "--online").start();
        List<String[]> cpus = lscpu.inputReader(StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(",", -1))
                .toList();
        assertThat(lscpu.waitFor()).isZero();

        String printed = trimtab("", "facts", "--node", "w1", "--libvirt-dir", noLibvirt.toString(), "-o", "json")
                .out();
        NodeFacts.Spec facts =
                Json.MAPPER.treeToValue(Json.MAPPER.readTree(printed).get("spec"), NodeFacts.Spec.class);

        assertThat(CpuSet.parse(facts.cpu().online())).isEqualTo(setOf(cpus));
        assertThat(facts.cpu().threadsPerCore())
                .isEqualTo(cpus.stream().collect(Collectors.groupingBy(cpu -> cpu[1] + "@" + cpu[2])).values().stream()
                        .mapToInt(List::size)
                        .max()
                        .orElseThrow());
        assertThat(facts.cells().stream()
                        .filter(cell -> !cell.cpus().isEmpty())
                        .collect(Collectors.toMap(
                                cell -> Integer.toString(cell.id()), cell -> CpuSet.parse(cell.cpus()))))
                .isEqualTo(cpus.stream()
                        .filter(cpu -> !cpu[3].isEmpty())
                        .collect(Collectors.groupingBy(
                                cpu -> cpu[3],
                                Collectors.collectingAndThen(Collectors.toList(), FactsCommandTest::setOf))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json"})
    void planAcceptsEitherForm(String form, @TempDir Path dir) throws IOException {
        Files.writeString(
                dir.resolve("virsh_domcapabilities.xml"),
                "<domainCapabilities><cpu><mode><model usable='yes'>010</model><model usable='yes'>no</model><model usable='yes'>a\u009bb</model></mode></cpu></domainCapabilities>");
        Path node = Files.writeString(dir.resolve("node.yaml"), "{apiVersion: v1, kind: Node, metadata: {name: w1}}");

        Result facts = trimtab(
                "",
                "facts",
                "--node",
                "w1",
                "--host-root",
                dir.toString(),
                "--libvirt-dir",
                dir.toString(),
                "-o",
                form);
        Result plan = trimtab(facts.out(), "plan", "-f", "-", "-f", node.toString(), "-o", "json");

        assertThat(facts.out()).isASCII();
        assertThat(plan.status()).as(plan.err()).isZero();
        assertThat(plan.out())
                .contains("cpu-model.node.kubevirt.io/010", "cpu-model.node.kubevirt.io/no", "InvalidLabel");
    }

    @Test
    void refusesANameThatNoNodeCanHave(@TempDir Path dir) {
        Result result = trimtab("", "facts", "--node", "$(NODE_NAME)", "--host-root", dir.toString());

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("--node").hasLineCount(1);
    }

    private static CpuSet setOf(List<String[]> cpus) {
        return CpuSet.parse(cpus.stream().map(cpu -> cpu[0]).collect(Collectors.joining(",")));
    }

    private static Result trimtab(String in, String... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Trimtab.execute(
                new ByteArrayInputStream(in.getBytes(StandardCharsets.UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                args);
        return new Result(status, out.toString(), err.toString());
    }
}
