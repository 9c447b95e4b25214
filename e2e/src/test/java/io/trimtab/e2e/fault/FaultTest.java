package io.trimtab.e2e.fault;

import static io.trimtab.e2e.harness.Eventually.eventually;
import static io.trimtab.e2e.harness.Eventually.throughout;
import static io.trimtab.local.manifest.Manifests.clusterRoleBinding;
import static io.trimtab.local.manifest.Manifests.deployment;
import static io.trimtab.local.manifest.Manifests.pod;
import static io.trimtab.local.manifest.Manifests.vpa;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.common.bus.Delivery;
import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.RecordKey;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.settings.Safety;
import io.trimtab.common.settings.Settings;
import io.trimtab.e2e.fault.Installation.Replica;
import io.trimtab.e2e.harness.Eventually;
import io.trimtab.e2e.harness.TestBed;
import io.trimtab.kube.KubeSettings;
import io.trimtab.local.AuditEntry;
import io.trimtab.local.ChildProcess;
import io.trimtab.local.ClusterOptions;
import io.trimtab.local.ControlPlane;
import io.trimtab.local.manifest.AnyManifest;
import io.trimtab.local.manifest.PodManifest;
import io.trimtab.local.manifest.PodView;
import io.trimtab.local.manifest.VpaManifest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each test is one fault. Those tagged {@code long} are left out of {@code mvn verify}. Recovery times are written to {@code
 * target/recovery-times.txt}, and never asserted.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultTest {
    private static final Path TIMES = Path.of("target", "recovery-times.txt");
    private static final String LONG = "long";

    @RegisterExtension
    static final TestBed bed =
            new TestBed(options -> options.withApiServerFlags("--enable-priority-and-fairness=true"));

    private static Installation trimtab;
    private static Vandal vandal;
    private static Rollout rollout;
    private static Probe probe;
    private static Witness witness;

    @BeforeAll
    static void install() throws IOException {
        Files.deleteIfExists(TIMES);
        rollout = new Rollout(bed);
        probe = new Probe(bed);
        trimtab = bed.closing(new Installation(bed));
        trimtab.start();
        vandal = new Vandal(trimtab.kafka());
        vandal.send(Rollout.facts());
        eventually(() -> assertThat(Rollout.NODES)
                .allMatch(node -> bed.cluster().nodeLabels(node).containsKey(Rollout.KEPT_LABEL)));
        witness = bed.closing(new Witness(bed.cluster().kube()));
        rollout.watchedBy(witness);
    }

    @AfterEach
    void theRolloutEndsAsItWouldHaveWithNoPromiseBroken() {
        rollout.finish();
        trimtab.awaitReady();
        assertThat(witness.violations()).isEmpty();
        assertThat(mostEvictionsInAMinuteSince(Instant.EPOCH))
                .isLessThanOrEqualTo(Settings.DEFAULTS.get(Safety.MAX_DISRUPTIONS_PER_MINUTE));
    }

    @Test
    @Tag(LONG)
    @Order(1)
    void noFault() {
        rollout.begin();
        recovers("none", Instant.now());
    }

    @Test
    void theActuatorIsKilled() {
        handOver("actuator", "kill -9", ChildProcess::close);
    }

    @ParameterizedTest
    @Tag(LONG)
    @ValueSource(strings = {"watcher", "health", "updater", "labeller", "topology"})
    void aServiceIsKilled(String service) {
        handOver(service, "kill -9", ChildProcess::close);
    }

    @ParameterizedTest
    @Tag(LONG)
    @ValueSource(strings = {"watcher", "updater", "topology", "actuator"})
    void aServiceStopsCleanly(String service) {
        handOver(service, "SIGTERM", process -> process.handle().destroy());
    }

    @Test
    void aDeposedWatcherWakesUp() {
        wakesAsAZombie("watcher");
    }

    @ParameterizedTest
    @Tag(LONG)
    @ValueSource(strings = {"updater", "actuator"})
    void aDeposedServiceWakesUp(String service) {
        wakesAsAZombie(service);
    }

    @Test
    @Tag(LONG)
    @Order(0) // First, while none of the budget is spent.
    void theBudgetHoldsThroughTheDeathOfALoneActuator() {
        String tight = Safety.MAX_DISRUPTIONS_PER_MINUTE.key() + "=9";
        replace("actuator", tight);
        Instant start = Instant.now();
        rollout.begin();
        eventually(() -> assertThat(evictionsSince(start)).hasSize(9));

        replace("actuator", tight);

        throughout(
                Duration.ofSeconds(10),
                () -> assertThat(mostEvictionsInAMinuteSince(start)).isEqualTo(9));
        replace("actuator");
    }

    @Test
    @Tag(LONG)
    void aLoneUpdaterIsKilledAndStartedAgain() {
        rollout.begin();
        Instant killed = Instant.now();
        trimtab.takeOldest("updater").process().close();
        trimtab.add("updater");
        recovers("kill -9 of a lone updater, restarted at once", killed);
    }

    @Test
    @Tag(LONG)
    void kafkaIsDownWhileAnAgentFailsAndRecovers() {
        rollout.begin();
        trimtab.killBroker();
        bed.cluster().failReadiness(rollout.agentOn("n2"));
        eventually(() -> assertThat(trimtab.all()).allMatch(replica -> replica.status("/readyz") == 503));
        writesNothingFor(Duration.ofSeconds(15));
        assertThat(trimtab.all()).allMatch(replica -> replica.status("/livez") == 200);
        bed.cluster().recover(rollout.agentOn("n2"));

        trimtab.startBroker();
        recovers("Kafka down, from its return", Instant.now());
    }

    @Test
    @Tag(LONG)
    void kafkaComesBackWithoutItsData() {
        rollout.begin();
        trimtab.wipeBroker();
        trimtab.startBroker();
        Instant back = Instant.now();
        vandal.send(Rollout.facts());
        recovers("Kafka wiped, from its return", back);
    }

    @Test
    @Tag(LONG)
    void theApiServerRestartsAndItsWatchesExpire() {
        rollout.begin();
        bed.plane().stopApiServer();
        eventually(() -> assertThat(trimtab.oldest("updater").status("/readyz")).isEqualTo(503));
        bed.plane().startApiServer();
        recovers("API server down, from its return", Instant.now());
        // While Kubernetes' disruption controller reconnects, it may miss that a StatefulSet's pod was
        // replaced under the same name. The budget then refuses every eviction for two minutes.
        Eventually.await().atMost(Duration.ofSeconds(210)).untilAsserted(rollout::assertResized);
    }

    @Test
    @Tag(LONG)
    void theApiServerThrottles() {
        rollout.begin();
        Instant start = Instant.now();
        Throttle throttle = bed.closing(new Throttle(bed));
        eventually(() -> assertThat(trimtab.oldest("updater").status("/readyz")).isEqualTo(503));
        writesNothingFor(Duration.ofSeconds(10));
        assertThat(bed.audit().requests())
                .filteredOn(request -> request.received().isAfter(start) && request.status() == 429)
                .as("throttled requests")
                .hasSizeBetween(1, 200);

        throttle.close();
        recovers("API server throttling, from its end", Instant.now());
    }

    @Test
    @Tag(LONG)
    void theWatchesStallAndMissADeletion() {
        rollout.begin();
        PodManifest doomed = pod("stalled", "doomed").onNode("n3");
        bed.cluster().apply(doomed);
        eventually(() -> assertThat(published("stalled/doomed")).isTrue());
        trimtab.proxy().stall();
        bed.cluster().delete(doomed);
        eventually(() -> assertThat(trimtab.oldest("updater").status("/readyz")).isEqualTo(503));

        trimtab.proxy().cut();
        trimtab.proxy().restore();
        recovers("watches stalled, from the network's return", Instant.now());
        eventually(() -> assertThat(published("stalled/doomed")).isFalse());
    }

    @Test
    void topicsAreDeleted() {
        rollout.begin();
        vandal.delete(Topic.PODS, Topic.WORKLOAD_PODS, Topic.NODES, Topic.UPDATER_MEMORY, Topic.DISRUPTIONS);
        recovers("topics deleted", Instant.now());
    }

    @Test
    @Tag(LONG)
    void aTopicIsEmptied() {
        rollout.begin();
        vandal.empty(Topic.PODS);
        replace("health");
        recovers("a topic emptied, from a reader's restart on it", Instant.now());
    }

    @Test
    @Tag(LONG)
    @Order(Integer.MAX_VALUE) // Last, since partitions cannot be taken away again.
    void topicsGetMorePartitionsOneAndThenAll() {
        rollout.begin();
        vandal.grow(Stream.of(Topic.PODS), Installation.SHARDS + 1);
        recovers("one topic given more partitions", Instant.now());

        vandal.grow(
                Stream.of(Topic.values()).filter(topic -> topic.isSharded() && topic != Topic.PODS),
                Installation.SHARDS + 1);
        Instant grown = Instant.now();
        vandal.send(Rollout.facts());
        recovers("all topics given more partitions", grown);
    }

    @Test
    @Tag(LONG)
    void recordsAreUnreadableOrOfANewerVersion() {
        rollout.begin();
        PodView agent = rollout.agentOn("n3");
        vandal.send(List.of(
                new Message(
                        Topic.PODS,
                        new RecordKey("Pod", "n3", agent.key() + "/" + agent.uid()),
                        "not json".getBytes(UTF_8)),
                new Message(Topic.NODES, new RecordKey("Node", "n4", "n4"), "{\"v\":2,\"data\":{}}".getBytes(UTF_8)),
                new Message(Topic.DISRUPTIONS, new RecordKey("Order", "", "broken"), "{".getBytes(UTF_8))));
        recovers("unreadable records", Instant.now());
        eventually(() -> assertThat(vandal.read(Topic.DEAD_LETTERS))
                .extracting(Delivery::key)
                .anyMatch(key -> key.contains(":pods-"))
                .anyMatch(key -> key.contains(":nodes-"))
                .anyMatch(key -> key.contains(":disruptions-")));
    }

    @Test
    @Tag(LONG)
    void oneObjectIsMalformed() {
        VpaManifest malformed = vpa(deployment("shop", "odd")).mode("Recreate").recommends("cpu=-1");
        bed.cluster().apply(malformed);
        rollout.begin();
        recovers("a malformed object", Instant.now());
        bed.cluster().delete(malformed);
    }

    @Test
    @Tag(LONG)
    void aRightIsMissing() {
        rollout.begin();
        bed.cluster().applyYaml("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: all-but-vpas}
                rules:
                  - apiGroups: ['', apps, batch, policy, coordination.k8s.io, apiextensions.k8s.io, node.katalyst.kubewharf.io, topology.node.k8s.io, kubevirt.io]
                    resources: ['*']
                    verbs: ['*']
                """);
        AnyManifest everything = clusterRoleBinding("trimtab-local", "cluster-admin", "trimtab");
        bed.cluster().apply(clusterRoleBinding("all-but-vpas", "all-but-vpas", "trimtab"));
        bed.cluster().delete(everything);
        trimtab.proxy().cut();
        trimtab.proxy().restore();

        eventually(() -> assertThat(
                        ChildProcess.tail(trimtab.oldest("watcher").process().log(), 50))
                .containsPattern("(list|watch) verticalpodautoscalers"));
        eventually(() -> assertThat(trimtab.oldest("updater").status("/readyz")).isEqualTo(503));
        Stream.of("health", "labeller", "topology")
                .forEach(service -> trimtab.oldest(service).awaitReady());

        bed.cluster().apply(everything);
        recovers("a right missing, from its grant", Instant.now());
    }

    @Test
    @Tag(LONG)
    void aSecondClustersWatcherIsPointedAtTheTopics() {
        ControlPlane other =
                bed.closing(ControlPlane.start(bed.dir().resolve("other"), new ClusterOptions().withoutScheduler()));
        rollout.begin();

        ChildProcess intruder = trimtab.launch(
                        "watcher", KubeSettings.KUBECONFIG.key() + "=" + other.trimtabKubeconfig())
                .process();

        assertThat(intruder.awaitExit(Duration.ofSeconds(90))).isEqualTo(2);
        assertThat(ChildProcess.tail(intruder.log(), 5)).contains(KafkaSettings.TOPIC_PREFIX.key());
    }

    @Test
    @Tag(LONG)
    void everyActionArrivesAgainLateAndForReusedNames() {
        rollout.begin();
        vandal.repeat(Topic.DISRUPTIONS);
        eventually(() -> assertThat(rollout.evictions()).hasSize(10));
        bed.cluster().awaitReady("shop", "", 10);

        vandal.repeat(Topic.DISRUPTIONS);
        recovers("actions repeated", Instant.now());
    }

    private void handOver(String service, String how, Consumer<ChildProcess> end) {
        trimtab.add(service);
        trimtab.awaitReady();
        rollout.begin();
        Instant ended = Instant.now();
        end.accept(trimtab.takeOldest(service).process());
        recovers(how + " of the " + service, ended);
    }

    private void wakesAsAZombie(String service) {
        trimtab.add(service);
        trimtab.awaitReady();
        rollout.begin();
        Replica zombie = trimtab.takeOldest(service);
        Instant frozen = Instant.now();
        zombie.process().suspend();
        recovers("SIGSTOP of the " + service, frozen);

        zombie.process().resume();
        zombie.awaitReady();
        recovers("SIGCONT of that " + service + ", from its being ready", Instant.now());
        zombie.process().stop();
    }

    private void replace(String service, String... settings) {
        trimtab.takeOldest(service).process().close();
        trimtab.add(service, settings).awaitReady();
    }

    private void recovers(String fault, Instant since) {
        Duration took = probe.timeToActSince(since);
        try {
            Files.writeString(
                    TIMES,
                    "%5.1f s  %s%n".formatted(took.toMillis() / 1000.0, fault),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void writesNothingFor(Duration period) {
        Instant start = Instant.now();
        throughout(period, () -> assertThat(bed.audit().writesSince(start)).noneMatch(AuditEntry::succeeded));
    }

    private boolean published(String pod) {
        var live = new HashMap<String, Boolean>();
        vandal.read(Topic.WORKLOAD_PODS).stream()
                .filter(record -> record.key().contains(pod))
                .forEach(record -> live.put(record.key(), record.value() != null));
        return live.containsValue(true);
    }

    private static List<Instant> evictionsSince(Instant start) {
        return bed.audit().writesSince(start).stream()
                .filter(write -> write.succeeded() && write.resource().equals("pods/eviction"))
                .map(AuditEntry::received)
                .toList();
    }

    private static int mostEvictionsInAMinuteSince(Instant start) {
        List<Instant> times = evictionsSince(start);
        return times.stream()
                .mapToInt(first -> (int) times.stream()
                        .filter(time -> !time.isBefore(first) && time.isBefore(first.plusSeconds(60)))
                        .count())
                .max()
                .orElse(0);
    }
}
