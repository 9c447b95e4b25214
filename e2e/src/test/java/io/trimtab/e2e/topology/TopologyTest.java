package io.trimtab.e2e.topology;

import static io.trimtab.e2e.harness.Eventually.eventually;
import static io.trimtab.e2e.harness.Eventually.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.trimtab.common.action.Placed;
import io.trimtab.common.bus.Status;
import io.trimtab.common.kafka.DeciderRunner;
import io.trimtab.e2e.harness.TestBed;
import io.trimtab.e2e.harness.TestTrimtab;
import io.trimtab.e2e.topology.Burst.Counts;
import io.trimtab.e2e.topology.Burst.Way;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeJson;
import io.trimtab.local.Ports;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Placement with the real kube-scheduler, judged by what the stand-in kubelets admit. No report comes unless a test asks. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TopologyTest {
    private static final Counts FULL = new Counts(Burst.FITTING, 0, Burst.PODS - Burst.FITTING);

    @RegisterExtension
    static final TestBed bed = new TestBed();

    private static TestTrimtab topology;
    private static Way scheduling = Way.GATE;

    @BeforeAll
    static void start() {
        bed.kubelets().reportOnDemand();
        // A Node appears before its first report, and would fit every pod until then.
        topology = bed.start("watcher,actuator", "trimtab.topology.unaligned-nodes=refuse")
                .replica("topology")
                .start();
    }

    @Order(1)
    @ParameterizedTest(name = "{0}, fingerprints {1}, two waves {2}")
    @CsvSource({
        "GATE,true,false",
        "GATE,false,false",
        "GATE,true,true",
        "GATE,false,true",
        "EXTENDER,true,false",
        "EXTENDER,false,false",
        "EXTENDER,true,true",
        "EXTENDER,false,true"
    })
    void aBurstFillsEveryCellAndNoPodIsRejected(Way way, boolean fingerprints, boolean twoWaves) {
        Burst burst = burst(way, fingerprints, 20);
        if (twoWaves) {
            burst.send(Burst.FIRST_WAVE);
            expect(burst, new Counts(Burst.FIRST_WAVE, 0, 0));
            bed.kubelets().publishReports();
        }

        burst.send(Burst.PODS - (twoWaves ? Burst.FIRST_WAVE : 0));

        expect(burst, FULL);
        bed.kubelets().publishReports();
        throughout(Duration.ofMillis(500), () -> assertThat(burst.counts()).isEqualTo(FULL));
    }

    @Order(2)
    @ParameterizedTest
    @EnumSource(names = {"EXTENDER", "GATE"})
    void aRestartInMidBurstOverCommitsNothing(Way way) {
        Burst burst = burst(way, false, 20);
        var sending = CompletableFuture.runAsync(() -> burst.send(Burst.PODS - 20));
        eventually(() -> assertThat(burst.pods()).anyMatch(pod -> !pod.node().isEmpty()));

        topology.close();
        sending.join();
        topology.start();
        burst.send(20);

        expect(burst, FULL);
    }

    @Order(3)
    @ParameterizedTest
    @EnumSource(Way.class)
    void aWaitingPodTakesTheRoomThatAReportShowsAndTheNextANewNode(Way way) {
        Burst burst = burst(way, true, 1);
        burst.send(4);
        expect(burst, new Counts(4, 0, 0));
        bed.kubelets().publishReports();
        burst.send(1);
        expect(burst, new Counts(4, 0, 1));

        // The scheduler retries on the deletion, which comes before the report, and then not for five minutes.
        bed.cluster()
                .kube()
                .object(ApiResource.PODS, burst.namespaceName(), "p000")
                .delete(KubeJson.object().put("gracePeriodSeconds", 0));
        throughout(
                Duration.ofSeconds(way == Way.GATE ? 1 : 3),
                () -> assertThat(burst.counts()).isEqualTo(new Counts(3, 0, 1)));
        bed.kubelets().publishReports();
        expect(burst, new Counts(4, 0, 0));
        assertThat(burst.pods().get(3).annotation(Placed.RETRY).isPresent()).isEqualTo(way == Way.EXTENDER);

        burst.send(1);
        expect(burst, new Counts(4, 0, 1));
        burst.addNodes(1);
        expect(burst, new Counts(5, 0, 0));
        assertThat(burst.pods().get(4).annotation(Placed.ON))
                .contains(burst.nodeNames().get(1));
    }

    @Order(3)
    @Test
    void gatedPodsAlsoGetThroughASchedulerThatHasTheExtender() {
        Burst burst = burst(Way.EXTENDER, true, 2);

        bed.cluster()
                .applyAtOnce(
                        Stream.generate(() -> burst.nextPod().gated()).limit(10).toList());

        expect(burst, new Counts(8, 0, 2));
    }

    @Order(4)
    @Test
    void aSchedulerThatSendsWholeNodesAndOnlyMarkedPodsIsServedThroughEitherReplica() {
        Burst burst = burst(Way.EXTENDER, true, 1);
        TestTrimtab second = topology.replica("topology").start();
        topology.awaitReady();
        for (TestTrimtab replica : List.of(topology, second)) {
            burst.awaitReports(
                    call -> replica.post("/extender/prioritize", call).body());
        }
        scheduling = null;
        bed.plane().startScheduler(KubeJson.parse("""
                {"extenders": [{"urlPrefix": "%s", "filterVerb": "filter", "prioritizeVerb": "prioritize", "bindVerb": "bind", "weight": 1,
                                "managedResources": [{"name": "trimtab.io/numa", "ignoredByScheduler": true}]}]}
                """.formatted((leads(topology) ? second : topology).extenderUrl())));

        bed.cluster()
                .applyAtOnce(Stream.generate(() -> burst.nextPod().guaranteed("trimtab.io/numa=1"))
                        .limit(5)
                        .toList());

        expect(burst, new Counts(4, 0, 1));
        assertThat(burst.pods())
                .filteredOn(pod -> !pod.isRunning())
                .singleElement()
                .satisfies(pod -> assertThat(pod.condition("PodScheduled")
                                .orElseThrow()
                                .path("message")
                                .asString())
                        .contains("1 no NUMA room for container app"));
    }

    @Order(5)
    @Test
    void badRequestsGetAClearRefusal() {
        assertThat(List.of(
                        topology.post("/extender/filter", "{\"Pod\": "),
                        topology.post("/extender/bind", "{}"),
                        topology.post("/extender/preempt", "{}"),
                        topology.get("/extender/filter"),
                        topology.post("/extender/filter", " ".repeat((64 << 20) + 1))))
                .extracting(
                        HttpResponse::statusCode,
                        answer -> KubeJson.parse(answer.body())
                                .path("Error")
                                .asString()
                                .split("[:;]", 2)[0])
                .containsExactly(
                        tuple(400, "the body is not valid JSON"),
                        tuple(400, "PodNamespace is missing, or is not a string"),
                        tuple(404, "the extender's verbs are filter, prioritize and bind"),
                        tuple(405, "the extender takes POST"),
                        tuple(413, "the body is over the limit of 64 MiB"));
    }

    @Order(6)
    @Test
    void withMutualTlsOnlyAKnownClientIsServedAndAStandbyStillForwards() throws Exception {
        Burst burst = burst(Way.GATE, true, 1);
        topology.close();
        var tls = new MutualTls(bed.dir());
        List<Integer> ports = List.of(Ports.free(), Ports.free());
        List<TestTrimtab> replicas = ports.stream()
                .map(port -> topology.replica("topology")
                        .set(tls.settings())
                        .set("trimtab.topology.extender-port=" + port)
                        .start())
                .toList();

        for (int port : ports) {
            burst.awaitReports(call ->
                    tls.post(tls.scheduler, port, "/extender/prioritize", call).body());
            assertThatThrownBy(() -> tls.post(tls.stranger, port, "/extender/filter", "{}"))
                    .isInstanceOf(UncheckedIOException.class);
            assertThat(tls.post(tls.scheduler, port, "/metrics", "").statusCode())
                    .isEqualTo(404);
        }
        assertThat(replicas.get(0).post("/extender/filter", "{}").statusCode()).isEqualTo(404);
    }

    private static boolean leads(TestTrimtab replica) {
        DeciderRunner<?> runner = replica.application().bean(DeciderRunner.class);
        return !runner.figures().get(Status.SHARDS).equals("0");
    }

    private static Burst burst(Way way, boolean fingerprints, int nodes) {
        if (way != scheduling && way == Way.GATE) {
            bed.plane().startScheduler();
        } else if (way != scheduling) {
            bed.plane().startSchedulerWithExtender(topology.extenderUrl());
        }
        scheduling = way;
        bed.kubelets().fingerprints(fingerprints);
        return bed.closing(new Burst(bed.cluster(), way))
                .addNodes(nodes)
                .awaitReports(
                        call -> topology.post("/extender/prioritize", call).body());
    }

    private static void expect(Burst burst, Counts counts) {
        eventually(() -> assertThat(burst.counts()).isEqualTo(counts));
    }
}
