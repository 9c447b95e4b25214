package io.trimtab.agent.internal.cells;

import static io.trimtab.agent.internal.cells.FakeKubelet.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import io.trimtab.agent.AgentSettings;
import io.trimtab.agent.Folder;
import io.trimtab.agent.facts.Host;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.Report;
import io.trimtab.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two cells of four CPUs and 1,000 bytes each. CPU 0 is reserved, and cell 1 has two network cards. */
class CellReaderTest {
    private static final String KUBELET = "var/lib/kubelet/";
    private static final Settings SETTINGS = Settings.DEFAULTS.with(AgentSettings.TOPOLOGY, "true");
    private static final ByteString WEB =
            message(1, "web", 2, "shop", 3, message(1, "app", 2, nics("a"), 3, 2, 4, memory(100, 0)));

    private Folder folder;
    private Host host;
    private FakeKubelet kubelet;
    private CellReader reader;

    @BeforeEach
    void aNodeWithAPodThatHasAnInitContainer(@TempDir Path root) throws IOException {
        folder = new Folder(root)
                .write("sys/devices/system/node/node0/cpulist", "0-3")
                .write("sys/devices/system/node/node0/distance", "10 21")
                .write("sys/devices/system/node/node1/cpulist", "4-7")
                .write(KUBELET + "config.yaml", "{cpuManagerPolicy: static, topologyManagerPolicy: restricted}");
        state(
                "'u1': {'init': '1-3', 'app': '2'}",
                "'u1': {'init': [%s], 'app': [%s]}".formatted(block(300, "0"), block(100, "0")));
        host = new Host(root, root, KUBELET + "config.yaml");
        kubelet = new FakeKubelet(root.resolve(KUBELET + "pod-resources/kubelet.sock"));
        kubelet.answers.put(
                PodResources.ALLOCATABLE,
                message(
                        1,
                        nics("a"),
                        1,
                        nics("b"),
                        2,
                        ByteString.copyFrom(new byte[] {7, 3, 1, 4, 6, 5, 2}),
                        3,
                        memory(1000, 0),
                        3,
                        memory(1000, 1)));
        kubelet.answers.put(
                PodResources.LIST, message(1, WEB, 1, message(1, "dns", 2, "kube-system", 3, message(1, "app"))));
        reader = new CellReader(host, SETTINGS);
    }

    @AfterEach
    void stop() {
        reader.close();
        kubelet.close();
    }

    @Test
    void reportsWhatTheSocketHides() {
        NodeFacts.Spec facts = CellReader.facts(host, SETTINGS, Instant.EPOCH);

        assertThat(facts.problems()).isEmpty();
        assertThat(facts.topology())
                .isEqualTo(new NodeFacts.Topology(
                        Instant.EPOCH.plusSeconds(180),
                        List.of(
                                new Report.Cell(
                                        0,
                                        Map.of("cpu", 4000L, "memory", 1000L),
                                        Map.of("cpu", 3000L, "memory", 1000L),
                                        Map.of("cpu", 0L, "memory", 600L),
                                        Map.of(0, 10L, 1, 21L)),
                                new Report.Cell(
                                        1,
                                        Map.of("cpu", 4000L, "memory", 1000L, "nic", 2L),
                                        Map.of("cpu", 4000L, "memory", 1000L, "nic", 2L),
                                        Map.of("cpu", 4000L, "memory", 1000L, "nic", 1L),
                                        Map.of())),
                        List.of("kube-system/dns", "shop/web"),
                        List.of("u1")));
    }

    @Test
    void anEndedPodIsFreeAtOnceThoughTheFilesStillHaveIt() {
        reader.read();
        kubelet.answers.put(PodResources.LIST, message());

        NodeFacts.Topology topology = reader.read().topology();

        assertThat(topology.cells()).allMatch(cell -> cell.free().equals(cell.allocatable()));
        assertThat(topology.podUids()).isEmpty();
    }

    @Test
    void aKubeletThatListsNoPodsYetIsNotEmpty() {
        kubelet.answers.put(PodResources.LIST, message());

        assertThat(reader.read().topology().cells().get(0).free()).containsEntry("cpu", 0L);
    }

    @ParameterizedTest
    @CsvSource({"true, 3000", "false, 0"})
    void afterARestartOnlyAPodThatWasSeenToEndIsFree(boolean endedBefore, long freeCpu) {
        reader.read();
        if (endedBefore) {
            kubelet.answers.put(PodResources.LIST, message());
            reader.read();
        }
        kubelet.answers.remove(PodResources.LIST);
        assertThat(reader.read().topology()).isNull();

        kubelet.answers.put(PodResources.LIST, message());

        assertThat(reader.read().topology().cells().get(0).free()).containsEntry("cpu", freeCpu);
    }

    @Test
    void cpusThatOnlyAnInitContainerHadStayBooked() {
        reader.read();
        folder.write(
                KUBELET + "cpu_manager_state",
                json(
                        "{'policyName': 'static', 'defaultCpuSet': '0,6-7', 'entries': {'u1': {'init': '1-3', 'app': '2'}, 'u2': {'init': '4-5'}}}"));

        assertThat(reader.read().topology().cells().get(1).free()).containsEntry("cpu", 2000L);
    }

    @Test
    void memoryThatSpansCellsGroupsThem() {
        state("", "'u2': {'app': [%s]}".formatted(block(1200, "0, 1")));
        kubelet.answers.put(
                PodResources.LIST,
                message(
                        1,
                        message(
                                1,
                                "big",
                                2,
                                "shop",
                                3,
                                message(
                                        1,
                                        "app",
                                        4,
                                        message(1, "memory", 2, 1200, 3, message(1, message(), 1, message(1, 1)))))));

        assertThat(reader.read().topology().cells())
                .extracting(cell -> cell.free().get("memory"), Report.Cell::memoryGroup)
                .containsExactly(tuple(0L, List.of(0, 1)), tuple(800L, List.of(0, 1)));
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            cpu_manager_state           |                                                                          | cpu_manager_state: no such file
            cpu_manager_state           | {'policyName': 'sta                                                      | cpu_manager_state: not valid JSON
            cpu_manager_state           | {'data': 'x', 'checksum': 1}                                             | cpu_manager_state: unknown format: it has no policyName
            cpu_manager_state           | {'policyName': 'static', 'defaultCpuSet': '0', 'entries': {'c1': '2-3'}} | unknown format: its entries are not by pod
            memory_manager_state        | {'policyName': 'Static', 'machineState': {}, 'entries': {'u': {'c': [{}]}}} | memory_manager_state: unknown format: a block
            memory_manager_state        | {'policyName': 'None'}                                                   | its policy is not the one
            pod-resources/kubelet.sock  |                                                                          | kubelet.sock: no such socket
            config.yaml                 |                                                                          | policy is not known
            config.yaml                 | {maxPods: 3}                                                             | so flags must
            """)
    void anUnusableInputIsAProblemAndNeverAnEmptyNode(String file, String text, String problem) throws IOException {
        Files.delete(folder.root().resolve(KUBELET + file));
        if (text != null) {
            folder.write(KUBELET + file, json(text));
        }

        NodeFacts.Spec facts = CellReader.facts(host, SETTINGS, Instant.EPOCH);

        assertThat(facts.topology()).isNull();
        assertThat(facts.problems()).singleElement().asString().contains(problem);
    }

    @Test
    void aRefusedCallIsAProblemUntilTheKubeletAnswersAgain() {
        ByteString allocatable = kubelet.answers.remove(PodResources.ALLOCATABLE);
        assertThat(reader.read().problems()).singleElement().asString().contains("gRPC status 12");

        kubelet.answers.put(PodResources.ALLOCATABLE, allocatable);
        assertThat(reader.read().topology()).isNotNull();
    }

    @Test
    void aKubeletWhoseManagersHaveNotStartedIsNotReportedAsAligningNothing() {
        ByteString allocatable = kubelet.answers.put(PodResources.ALLOCATABLE, message());
        assertThat(reader.read().topology()).isNull();

        kubelet.answers.put(PodResources.ALLOCATABLE, allocatable);
        assertThat(reader.read().topology().cells().get(0).allocatable()).containsEntry("cpu", 3000L);
    }

    @Test
    void aChangeIsBelievedOnceItHasBeenReadTwice() {
        reader.runOnce();
        assertThat(reader.latest()).isEmpty();

        reader.runOnce();
        assertThat(reader.latest()).map(CellReading::topology).isPresent();
    }

    private void state(String cpuEntries, String memoryEntries) {
        folder.write(
                        KUBELET + "cpu_manager_state",
                        json("{'policyName': 'static', 'defaultCpuSet': '0,4-7', 'entries': {%s}}"
                                .formatted(cpuEntries)))
                .write(
                        KUBELET + "memory_manager_state",
                        json("{'policyName': 'Static', 'machineState': {}, 'entries': {%s}}".formatted(memoryEntries)));
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    private static String block(int bytes, String cells) {
        return "{'numaAffinity': [%s], 'type': 'memory', 'size': %d}".formatted(cells, bytes);
    }

    private static ByteString memory(int bytes, int cell) {
        return message(1, "memory", 2, bytes, 3, message(1, cell == 0 ? message() : message(1, cell)));
    }

    private static ByteString nics(String id) {
        return message(1, "nic", 2, id, 3, message(1, message(1, 1)));
    }
}
