package io.trimtab.e2e;

import static io.trimtab.e2e.harness.Eventually.eventually;
import static io.trimtab.e2e.harness.Eventually.throughout;
import static io.trimtab.local.manifest.Manifests.deployment;
import static io.trimtab.local.manifest.Manifests.node;
import static io.trimtab.local.manifest.Manifests.object;
import static io.trimtab.local.manifest.Manifests.pdb;
import static io.trimtab.local.manifest.Manifests.vpa;
import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.e2e.harness.TestBed;
import io.trimtab.e2e.harness.TestTrimtab;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeJson;
import io.trimtab.kube.Watch;
import io.trimtab.local.AuditEntry;
import io.trimtab.local.Cluster;
import io.trimtab.local.kubelet.Cue;
import io.trimtab.local.manifest.PodView;
import io.trimtab.local.manifest.WorkloadManifest;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/**
 * The updater through the watcher, Kafka and the actuator, judged by the API server's state and audit log. Each story has a
 * namespace of its own. All of them wait behind a stale Lease, and run at once when it is renewed.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpdaterTest {
    private static final String OLD = "100m";
    private static final String NEW = "500m";
    private static final String LEASE = "admission-under-test";
    private static final int REPLICAS = 4;
    private static final String RESIZED = "resized";
    private static final String RECREATED = "recreated";
    private static final String BUDGETED = "budgeted";
    private static final String INFEASIBLE = "infeasible";
    private static final String UNADMITTED = "unadmitted";
    private static final Map<String, String> MODES = Map.of(
            RESIZED,
            "InPlaceOrRecreate",
            RECREATED,
            "Recreate",
            BUDGETED,
            "Recreate",
            INFEASIBLE,
            "InPlaceOrRecreate",
            UNADMITTED,
            "Recreate");

    @RegisterExtension
    static final TestBed bed = new TestBed();

    private static final Map<String, List<PodView>> originals = new HashMap<>();
    private static Cluster cluster;
    private static TestTrimtab trimtab;
    private static String versionAtStart;

    @BeforeAll
    static void startBehindAStaleLease() {
        cluster = bed.cluster();
        cluster.apply(node("n1"), node("n2"));
        renewTheLeaseAt(Instant.now().minus(Duration.ofDays(1)));
        bed.vpaAdmission().sizeNewPods(true);
        exemptFromTheWebhook(UNADMITTED);
        MODES.keySet().forEach(namespace -> cluster.apply(web(namespace)));
        cluster.apply(pdb(web(BUDGETED), REPLICAS));
        MODES.forEach((namespace, mode) -> {
            originals.put(namespace, cluster.awaitReady(namespace, "", REPLICAS));
            cluster.apply(vpa(web(namespace)).mode(mode).recommends("cpu=" + NEW));
        });
        originals.get(INFEASIBLE).forEach(pod -> cluster.cue(pod, Cue.RESIZE, "Infeasible"));
        versionAtStart = cluster.kube().in(ApiResource.PODS, RECREATED).version();
        // A Lease that was lately created counts as fresh, so the timeout must be shorter than this set-up.
        trimtab = bed.start(
                "watcher,updater,actuator",
                "trimtab.updater.admission-controller-status-lease-name=" + LEASE,
                "trimtab.updater.admission-controller-status-lease-timeout=100ms");
    }

    @Test
    @Order(1)
    void aStaleLeaseStopsEverything() {
        eventually(() -> assertThat(holds("AdmissionControllerDown")).isEqualTo(MODES.size() * REPLICAS));

        throughout(
                Duration.ofSeconds(2),
                () -> assertThat(bed.audit().writesSince(Instant.EPOCH)).isEmpty());
    }

    @Test
    @Order(2)
    void allReplicasAreResizedInPlaceAndNoneRestarts() {
        renewTheLease();

        eventually(() -> assertThat(cluster.pods(RESIZED)).hasSize(REPLICAS).allSatisfy(pod -> {
            assertThat(pod.runningRequest("cpu")).isEqualTo(NEW);
            assertThat(pod.annotation("vpaInPlaceUpdated")).contains("true");
            assertThat(pod.text("/status/containerStatuses/0/restartCount")).isEqualTo("0");
        }));
        assertThat(uids(cluster.pods(RESIZED))).isEqualTo(uids(originals.get(RESIZED)));
        eventually(() -> assertThat(requests(RESIZED, "pods/resize")).hasSize(REPLICAS));
        assertThat(requests(RESIZED, "pods/eviction")).isEmpty();
        eventually(() -> assertThat(events(RESIZED))
                .containsOnly("Normal vpa-updater InPlaceResizedByVPA Pod")
                .hasSize(REPLICAS));
        eventually(() -> assertThat(metric("vpa_updater_in_place_updated_pods_total", RESIZED))
                .isEqualTo(REPLICAS));
    }

    @Test
    @Order(3)
    void aRecreateRolloutNeverGoesBelowTheTolerance() {
        renewTheLease();

        awaitReplaced(RECREATED);

        assertThat(fewestReady(RECREATED)).isEqualTo(REPLICAS / 2);
        eventually(() -> assertThat(evicted(RECREATED)).hasSize(REPLICAS));
        eventually(() -> assertThat(events(RECREATED))
                .contains(
                        "Normal vpa-updater EvictedByVPA Pod", "Normal vpa-updater EvictedPod VerticalPodAutoscaler"));
        eventually(() ->
                assertThat(metric("vpa_updater_evicted_pods_total", RECREATED)).isEqualTo(REPLICAS));
    }

    @Test
    @Order(4)
    void anInfeasibleResizeFallsBackToEviction() {
        renewTheLease();

        awaitReplaced(INFEASIBLE);

        eventually(() -> assertThat(evicted(INFEASIBLE)).hasSize(REPLICAS));
        assertThat(requests(INFEASIBLE, "pods/resize"))
                .extracting(AuditEntry::name)
                .containsExactlyInAnyOrderElementsOf(evicted(INFEASIBLE));
    }

    @Test
    @Order(5)
    void withNoAdmissionControllerOneRoundIsFollowedByABackOffThatSurvivesARestart() {
        renewTheLease();
        eventually(() -> assertThat(holds("ReplacementUnchanged")).isEqualTo(REPLICAS));
        cluster.awaitReady(UNADMITTED, "", REPLICAS);
        eventually(() -> assertThat(events(UNADMITTED))
                .contains("Warning vpa-updater ReplacementUnchanged VerticalPodAutoscaler"));

        trimtab.restart();

        throughout(Duration.ofSeconds(3), () -> assertThat(evicted(UNADMITTED)).hasSize(REPLICAS / 2));
        assertThat(holds("ReplacementUnchanged")).isEqualTo(REPLICAS);
        assertThat(cluster.pods(UNADMITTED))
                .extracting(pod -> pod.request("cpu"))
                .containsOnly(OLD);
    }

    @Test
    @Order(6)
    void aPodDisruptionBudgetHoldsWithoutAStormOfRetries() {
        renewTheLease();
        int firstRound = REPLICAS / 2;

        eventually(() -> assertThat(requests(BUDGETED, "pods/eviction")).hasSizeGreaterThanOrEqualTo(firstRound + 2));

        List<AuditEntry> tries = requests(BUDGETED, "pods/eviction");
        assertThat(tries).extracting(AuditEntry::status).containsOnly(429);
        for (int retry = 0; retry < 2; retry++) {
            Duration waited = Duration.between(
                    tries.get(firstRound + retry - 1).received(),
                    tries.get(firstRound + retry).received());
            assertThat(waited)
                    .as("the wait before retry %d", retry + 1)
                    .isGreaterThanOrEqualTo(Duration.ofSeconds(5L << retry));
        }
        assertThat(uids(cluster.pods(BUDGETED))).isEqualTo(uids(originals.get(BUDGETED)));
        eventually(() -> assertThat(holds("PodDisruptionBudget")).isEqualTo(REPLICAS));
    }

    private static WorkloadManifest web(String namespace) {
        return deployment(namespace, "web")
                .replicas(REPLICAS)
                .requests("cpu=" + OLD + ",memory=64Mi")
                .cue(Cue.READY_AFTER_MS, "500");
    }

    private static void exemptFromTheWebhook(String namespace) {
        cluster.kube()
                .object(ApiResource.MUTATING_WEBHOOKS, "vpa-admission-controller")
                .jsonPatch(KubeJson.MAPPER.readTree("""
                [{"op": "add", "path": "/webhooks/0/namespaceSelector",
                  "value": {"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["%s"]}]}}]
                """.formatted(namespace)));
    }

    private static void renewTheLease() {
        renewTheLeaseAt(Instant.now().plus(Duration.ofDays(1)));
    }

    private static void renewTheLeaseAt(Instant time) {
        String microseconds = time.truncatedTo(ChronoUnit.SECONDS).toString().replace("Z", ".000000Z");
        cluster.apply(object(ApiResource.LEASES, "kube-system", LEASE).set("/spec/renewTime", microseconds));
    }

    private static void awaitReplaced(String namespace) {
        eventually(() -> assertThat(cluster.pods(namespace)).hasSize(REPLICAS).allSatisfy(pod -> {
            assertThat(pod.isReady()).isTrue();
            assertThat(pod.runningRequest("cpu")).isEqualTo(NEW);
            assertThat(pod.uid()).isNotIn(uids(originals.get(namespace)));
        }));
    }

    /** Replays every change to the pods, so that no dip can fall between two looks. */
    private static int fewestReady(String namespace) {
        var ready = new HashSet<>(uids(originals.get(namespace)));
        var fewest = new AtomicInteger(ready.size());
        try (Watch watch = cluster.kube()
                .in(ApiResource.PODS, namespace)
                .timeout(Duration.ofSeconds(2))
                .watch(versionAtStart)) {
            watch.run((event, parser) -> {
                var pod = new PodView((ObjectNode) parser.readValueAsTree());
                ready.remove(pod.uid());
                if (event != Watch.Event.DELETED && pod.isReady()) {
                    ready.add(pod.uid());
                }
                fewest.accumulateAndGet(ready.size(), Math::min);
            });
        }
        assertThat(ready).isEqualTo(uids(cluster.pods(namespace)));
        return fewest.get();
    }

    private static Set<String> uids(List<PodView> pods) {
        return pods.stream().map(PodView::uid).collect(Collectors.toSet());
    }

    private static List<AuditEntry> requests(String namespace, String resource) {
        return bed.audit().writesSince(Instant.EPOCH).stream()
                .filter(write ->
                        write.namespace().equals(namespace) && write.resource().equals(resource))
                .toList();
    }

    private static List<String> evicted(String namespace) {
        return requests(namespace, "pods/eviction").stream()
                .filter(AuditEntry::succeeded)
                .map(AuditEntry::name)
                .toList();
    }

    private static List<String> events(String namespace) {
        return cluster.kube().in(ApiResource.EVENTS, namespace).list().stream()
                .map(event -> Stream.of("/type", "/source/component", "/reason", "/involvedObject/kind")
                        .map(field -> event.at(field).asString(""))
                        .collect(Collectors.joining(" ")))
                .filter(event -> event.contains("vpa-updater"))
                .toList();
    }

    private static int holds(String reason) {
        return metric("trimtab_holds", reason);
    }

    /** The sum of the series that have a label with that value. */
    private static int metric(String name, String labelValue) {
        return (int) trimtab.get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + "{") && line.contains("=\"" + labelValue + "\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
