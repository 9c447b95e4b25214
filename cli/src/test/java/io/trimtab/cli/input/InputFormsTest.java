package io.trimtab.cli.input;

import static io.trimtab.cli.input.Inputs.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.trimtab.common.Json;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.view.View;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way of writing the same two pods gives the same two pods. */
class InputFormsTest {
    private static final String SPEC =
            "'spec': {'containers': [{'name': 'app', 'resources': {'requests': {'cpu': '500m', 'memory': '1G'}}}]}";
    private static final String A = json("'metadata': {'name': 'a', 'labels': {'env': 'süd😀'}}, " + SPEC);
    private static final String B = A.replace("\"a\"", "\"b\"");
    private static final String POD = json("{'apiVersion': 'v1', 'kind': 'Pod', %s}");
    private static final String JSON_A = POD.formatted(A);
    private static final String JSON_B = POD.formatted(B);
    private static final String YAML_A = """
            apiVersion: v1
            kind: Pod
            metadata:
              name: a # the first
              labels:
                env: süd😀
              annotations: null
            spec:
              tolerations: ~
              nodeSelector:
              containers:
              - name: app
                env: [{name: MODE, value: fast}]
                resources:
                  requests: {cpu: 0.5, memory: 1e9}
            """;
    private static final String YAML_B = YAML_A.replace("name: a ", "name: b ");
    private static final String YAML = YAML_A + "---\n" + YAML_B;
    private static final String LOGS = """
            ==== START logs for container app of pod default/a ====
            {"level": "info", "kind": "Pod"
            \033[31m\0: [no line end==== END logs for container app of pod default/a ====
            """;

    private final Inputs inputs = new Inputs();

    static Stream<Arguments> forms() {
        return Stream.of(
                arguments("documents", YAML),
                arguments(
                        "empty documents and comments",
                        "# pods\n---\n---\n" + YAML_A + "...\n---\n# none\n---\n{}\n--- # last\n" + YAML_B + "---\n"),
                arguments("a directive", "%YAML 1.1\n---\n" + YAML),
                arguments("CRLF", YAML.replace("\n", "\r\n")),
                arguments("indented", YAML_A.indent(4) + "---\n" + YAML_B.indent(2)),
                arguments("joined files that each have a byte-order mark", "\ufeff" + YAML_A + "\ufeff---\n" + YAML_B),
                arguments(
                        "a List with its items first",
                        json("{'items': [%s, %s], 'kind': 'List', 'apiVersion': 'v1'}")
                                .formatted(JSON_A, JSON_B)),
                arguments(
                        "a List in a List",
                        json("{'kind': 'List', 'items': [%s, {'apiVersion': 'v1', 'kind': 'PodList', 'items': [{%s}]}]}")
                                .formatted(JSON_A, B)),
                arguments(
                        "a typed list",
                        json("{'kind': 'PodList', 'apiVersion': 'v1', 'items': [{%s}, {%s}]}")
                                .formatted(A, B)),
                arguments(
                        "a typed list with its items first",
                        json("{'items': [{%s}, {%s}], 'apiVersion': 'v1', 'kind': 'PodList'}")
                                .formatted(A, B)),
                arguments(
                        "the same in YAML", "apiVersion: v1\nitems:\n- {%s}\n- {%s}\nkind: PodList\n".formatted(A, B)),
                arguments(
                        "empty lists",
                        YAML + "---\n{kind: List, items: null}\n---\n{kind: NodeList, apiVersion: v1, items: []}"),
                arguments("JSON values", JSON_A + JSON_B),
                arguments("JSON with tabs and CRLF", (JSON_A + "\n" + JSON_B).replace(", ", ",\r\n\t")),
                arguments(
                        "JSON with comments",
                        "// pods\n" + JSON_A + " # first\n" + JSON_B.replace(", ", ", /* and */ ")),
                arguments("JSON, then YAML", JSON_A + "\n---\n" + YAML_B),
                arguments("YAML, then JSON", YAML_A + "---\n" + JSON_B),
                arguments("YAML in flow style", "{apiVersion: v1, kind: PodList, items: [{%s}, {%s}]}".formatted(A, B)),
                arguments(
                        "a cluster-info dump",
                        JSON_A + "\n" + LOGS + LOGS + JSON_B + "\n" + LOGS
                                + "Cluster info dumped to standard output\n"),
                arguments("a cluster-info dump as YAML", YAML_A + LOGS + "---\n" + YAML_B + LOGS),
                arguments("anchors and merge keys", """
                        kind: List
                        items:
                        - &first
                          apiVersion: v1
                          kind: Pod
                          metadata:
                            managedFields: &labels {env: süd😀}
                            labels: *labels
                            name: a
                          spec: {containers: [{name: app, resources: {requests: {cpu: .5, <<: [{memory: 1000M}, {memory: 1, cpu: 1}]}}}]}
                        - metadata: {name: b, labels: *labels}
                          <<: *first
                        """));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void readsEveryForm(String name, String text) {
        assertBothPods(inputs.read(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsEveryEncodingWithOrWithoutItsMark(String encoding) {
        for (String text : List.of(YAML, "\ufeff" + YAML, JSON_A + JSON_B, "\ufeff" + JSON_A + JSON_B)) {
            assertBothPods(inputs.read(text.getBytes(Charset.forName(encoding))));
        }
    }

    @Test
    void readsAPipeThatGivesOneByteAtATime() {
        for (String text : List.of(YAML, JSON_A + "\n" + LOGS + JSON_B)) {
            assertBothPods(inputs.read(new java.io.ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)) {
                @Override
                public synchronized int read(byte[] target, int offset, int length) {
                    return super.read(target, offset, Math.min(1, length));
                }
            }));
        }
    }

    @Test
    void readsAFolderForManifestsAndAFileOfAnyName(@TempDir Path dir) throws IOException {
        Files.writeString(Files.createDirectories(dir.resolve("deep/er")).resolve("A.YML"), JSON_A);
        Files.writeString(Files.createDirectories(dir.resolve(".github")).resolve("ci.yaml"), "jobs: {}");
        Files.writeString(dir.resolve("empty.json"), "");
        Path other = Files.writeString(dir.resolve("b.txt"), YAML_B);

        assertBothPods(InputFiles.read(
                List.of(dir, other), InputStream.nullInputStream(), Inputs.PROJECTOR, inputs.warnings::add));
    }

    private void assertBothPods(View view) {
        assertThat(view.all(Kinds.POD))
                .containsExactlyInAnyOrder(
                        Inputs.PROJECTOR.pod(Json.MAPPER.readTree(JSON_A)),
                        Inputs.PROJECTOR.pod(Json.MAPPER.readTree(JSON_B)));
        assertThat(inputs.warnings).isEmpty();
    }
}
