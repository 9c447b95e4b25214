package io.trimtab.e2e;

import static io.trimtab.e2e.harness.Eventually.await;
import static io.trimtab.e2e.harness.Eventually.eventually;
import static io.trimtab.e2e.harness.Eventually.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.cli.Trimtab;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.rules.OwnedLabels;
import io.trimtab.e2e.harness.FakeHost;
import io.trimtab.e2e.harness.TestBed;
import io.trimtab.e2e.harness.TestTrimtab;
import io.trimtab.e2e.harness.WipeableBroker;
import io.trimtab.kube.ApiResource;
import io.trimtab.local.AuditEntry;
import io.trimtab.local.ChildProcess;
import io.trimtab.local.ClusterOptions;
import io.trimtab.local.manifest.Manifests;
import io.trimtab.local.manifest.PodManifest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A real agent process, on a folder laid out like a host, through Kafka to a real API server. The last test wipes the broker. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LabellerTest {
    private static final String NODE = "w1";
    private static final String SMT = "trimtab.io/smt";
    private static final String PLATFORM = "app.starlingx.io/component";
    private static final String WESTMERE = "cpu-model.node.kubevirt.io/Westmere";

    @RegisterExtension
    static final TestBed bed = new TestBed(ClusterOptions::withoutScheduler);

    private static WipeableBroker broker;
    private static TestTrimtab trimtab;
    private static FakeHost host;
    private static ChildProcess agent;

    @BeforeAll
    static void start() {
        broker = bed.closing(new WipeableBroker(bed.dir().resolve("kafka"), Map.of()));
        host = FakeHost.in(bed.dir().resolve("host"));
        bed.cluster()
                .apply(Manifests.node(NODE)
                        .label("cpu-model.node.kubevirt.io/Skylake-Server", "true")
                        .label("team", "storage"));
        trimtab = bed.trimtab("watcher,labeller,topology,actuator")
                .set(
                        "trimtab.platform.pin=true",
                        "trimtab.platform.namespaces=infra",
                        "trimtab.kafka.bootstrap-servers=" + broker.bootstrapServers());
        agent = startAgent();
        trimtab.start();
        eventually(() -> assertThat(labels()).containsKey(SMT));
    }

    @Test
    @Order(1)
    void labelsTheNodeInOneWriteOfItsOwnKeys() {
        assertThat(labels())
                .containsAllEntriesOf(Map.of(
                        SMT,
                        "true",
                        "trimtab.io/cpu-flag.vmx",
                        "true",
                        WESTMERE,
                        "true",
                        "cpu-vendor.node.kubevirt.io/Intel",
                        "true",
                        "team",
                        "storage"))
                .doesNotContainKey("cpu-model.node.kubevirt.io/Skylake-Server");
        eventually(() ->
                assertThat(bed.audit().changedSince(Instant.EPOCH, "nodes")).containsExactly(NODE));
        assertThat(nodeWrites(Instant.EPOCH))
                .allSatisfy(
                        write -> assertThat(write.body().at("/metadata/labels").propertyNames())
                                .isNotEmpty()
                                .allMatch(OwnedLabels::ownsLabel));
    }

    /** The agent's interval is 3 minutes, longer than any wait here. */
    @Test
    @Order(2)
    void putsBackARemovedLabelWithoutNewFacts() {
        label(WESTMERE, null);

        eventually(() -> assertThat(labels()).containsKey(WESTMERE));
    }

    @Test
    @Order(3)
    void keepsAnotherWritersLabelsInARace() {
        Instant start = Instant.now();
        var theirs = new ArrayList<String>();

        await().pollInterval(Duration.ofMillis(1)).until(() -> {
            label(SMT, null);
            for (int burst = 0; burst < 10; burst++) {
                theirs.add("example.com/race-" + theirs.size());
                label(theirs.get(theirs.size() - 1), "kept");
            }
            return nodeWrites(start).stream().anyMatch(write -> write.status() == 409);
        });

        eventually(() -> assertThat(labels()).containsKey(SMT));
        assertThat(labels().keySet()).containsAll(theirs);
    }

    @Test
    @Order(4)
    void followsTheKubeVirtObjectAndWarnsOnceOfAnObsoleteHostModel() {
        bed.cluster()
                .apply(Manifests.object(ApiResource.KUBEVIRTS, "virt", "kubevirt")
                        .set("/spec/configuration/obsoleteCPUModels", Map.of("Broadwell", true)));

        eventually(() -> assertThat(labels())
                .containsKey("node-labeller.kubevirt.io/obsolete-host-model")
                .doesNotContainKey("cpu-model.node.kubevirt.io/Broadwell"));
        eventually(() -> assertThat(bed.audit().writesSince(Instant.EPOCH))
                .filteredOn(write -> write.body().path("reason").asString("").equals("HostModelIsObsolete"))
                .singleElement()
                .satisfies(event -> assertThat(event.body().toString()).contains("Warning", "Broadwell")));
    }

    @Test
    @Order(5)
    void pinsPlatformPodsAndUndoesItWhenOneStopsBeingOne() {
        String uid = startPod(Manifests.pod("shop", "mesh").podLabel(PLATFORM, "platform"));
        eventually(() -> assertThat(host.cpusOf(uid)).isEqualTo(FakeHost.RESERVED_CPUS));

        bed.cluster().kube().object(ApiResource.PODS, "shop", "mesh").mergePatch(labelPatch(PLATFORM, null));

        eventually(() -> assertThat(host.cpusOf(uid)).isEqualTo(FakeHost.ALL_CPUS));
    }

    @Test
    @Order(9)
    void writesNothingOnceTheAgentAndKafkasDataAreGone() throws IOException {
        String kept = startPod(Manifests.pod("infra", "dns"));
        String lapsed = startPod(Manifests.pod("shop", "proxy").podLabel(PLATFORM, "platform"));
        eventually(() ->
                assertThat(List.of(host.cpusOf(kept), host.cpusOf(lapsed))).containsOnly(FakeHost.RESERVED_CPUS));
        Map<String, String> before = labels();
        Instant start = Instant.now();
        agent.close();

        broker.close();
        eventually(() -> assertThat(trimtab.get("/readyz").statusCode()).isEqualTo(503));
        bed.cluster().kube().object(ApiResource.PODS, "shop", "proxy").mergePatch(labelPatch(PLATFORM, null));
        broker.start();
        trimtab.awaitReady();

        throughout(Duration.ofSeconds(3), () -> assertThat(nodeWrites(start)).isEmpty());
        assertThat(labels()).isEqualTo(before);

        // The silence was no accident: new facts are acted on.
        host.write("sys/devices/system/cpu/cpu0/topology/thread_siblings_list", "0\n");
        agent = startAgent();
        eventually(() -> assertThat(labels()).containsEntry(SMT, "false"));
        // Only the host remembered these pins.
        eventually(() -> assertThat(host.cpusOf(lapsed)).isEqualTo(FakeHost.ALL_CPUS));
        assertThat(host.cpusOf(kept)).isEqualTo(FakeHost.RESERVED_CPUS);
    }

    /** Returns its UID. */
    private static String startPod(PodManifest pod) {
        String uid =
                bed.cluster().apply(pod.onNode(NODE).json()).at("/metadata/uid").asString();
        host.startPod(uid);
        return uid;
    }

    private static ChildProcess startAgent() {
        List<String> arguments = List.of(
                "agent",
                "--node",
                NODE,
                "--host-root",
                host.root().toString(),
                "--bootstrap-servers",
                broker.bootstrapServers(),
                "--set",
                "trimtab.agent.repair-interval=500ms",
                "--set",
                KafkaSettings.TOPIC_PREFIX.key() + "=" + trimtab.settings().get(KafkaSettings.TOPIC_PREFIX));
        return bed.closing(ChildProcess.start(
                "agent",
                ChildProcess.java(Trimtab.class.getName(), arguments),
                Map.of(),
                bed.plane().logDir()));
    }

    private static Map<String, String> labels() {
        return bed.cluster().nodeLabels(NODE);
    }

    private static void label(String key, String value) {
        bed.cluster().kube().object(ApiResource.NODES, NODE).mergePatch(labelPatch(key, value));
    }

    /** Null removes it. */
    private static ObjectNode labelPatch(String key, String value) {
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.putObject("metadata").putObject("labels").put(key, value);
        return patch;
    }

    private static List<AuditEntry> nodeWrites(Instant since) {
        return bed.audit().writesSince(since).stream()
                .filter(write -> write.resource().equals("nodes"))
                .toList();
    }
}
