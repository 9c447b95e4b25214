package io.trimtab.local;

import static io.trimtab.kube.ApiResource.CONFIG_MAPS;
import static io.trimtab.kube.ApiResource.PODS;
import static io.trimtab.kube.ApiResource.SERVICE_ACCOUNTS;
import static io.trimtab.kube.ApiResource.TOPOLOGIES;
import static io.trimtab.kube.ApiResource.VPAS;
import static io.trimtab.local.manifest.Manifests.cnr;
import static io.trimtab.local.manifest.Manifests.deployment;
import static io.trimtab.local.manifest.Manifests.node;
import static io.trimtab.local.manifest.Manifests.object;
import static io.trimtab.local.manifest.Manifests.pdb;
import static io.trimtab.local.manifest.Manifests.pod;
import static io.trimtab.local.manifest.Manifests.vpa;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.trimtab.common.BadInputException;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeException;
import io.trimtab.kube.KubeJson;
import io.trimtab.kube.Watch;
import io.trimtab.local.kubelet.Cue;
import io.trimtab.local.manifest.PodView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stand-ins, and the client of the kube module, against one real control plane. */
class LocalClusterTest {
    private static final ConditionFactory await = Awaitility.await().atMost(Duration.ofMinutes(1));

    @TempDir
    static Path dir;

    private static LocalCluster local;
    private static Cluster cluster;
    private static KubeClient trimtab;

    @BeforeAll
    static void start() {
        local = LocalCluster.start(dir, new ClusterOptions().withCrds(Crds.preferring(Path.of("../../shared/crds"))));
        cluster = local.cluster();
        trimtab = KubeClient.connect(local.plane().trimtabKubeconfig(), null);
        cluster.apply(node("plain"), node("numa").numa(2, "cpu=16,memory=64Gi").taint("numa", "NoSchedule"));
    }

    @AfterAll
    static void stop() {
        trimtab.close();
        local.close();
        assertThat(Ports.answers(local.plane().port())).isFalse();
    }

    @Test
    void runsAWorkloadAndAuditsOnlyTrimtabsEvictions() {
        Instant start = Instant.now();
        var web = deployment("evict", "web").replicas(2);
        cluster.apply(web, pdb(web, 1));
        List<PodView> pods = cluster.awaitReady("evict", "app=web", 2);
        awaitAllowedDisruptions(1);

        cluster.failReadiness(pods.get(1));
        awaitAllowedDisruptions(0);
        var refusal = catchThrowableOfType(KubeException.class, () -> evict(pods.get(0)));
        assertThat(refusal.isDisruptionBudget()).as(refusal.getMessage()).isTrue();

        cluster.recover(pods.get(1));
        awaitAllowedDisruptions(1);
        evict(pods.get(0));
        await.until(() -> cluster.pod("evict", pods.get(0).name()).isEmpty());
        await.until(() -> local.plane().audit().writesSince(start).size() == 2);
        assertThat(local.plane().audit().changedSince(start, "pods/eviction"))
                .containsExactly(pods.get(0).key());
    }

    @Test
    void resizesInPlaceUnlessTheNodeIsTooSmall() {
        cluster.apply(pod("resize", "app")
                .requests("cpu=100m")
                .restartsOnResize("cpu")
                .cue(Cue.READY_AFTER_MS, "100")
                .onNode("plain"));
        awaitPod("resize", "app", PodView::isReady);

        resize("17");
        PodView stuck = awaitPod(
                "resize", "app", pod -> pod.condition("PodResizePending").isPresent());
        assertThat(stuck.condition("PodResizePending")
                        .orElseThrow()
                        .path("reason")
                        .asString())
                .isEqualTo("Infeasible");
        assertThat(stuck.runningRequest("cpu")).isEqualTo("100m");

        resize("500m");
        PodView resized =
                awaitPod("resize", "app", pod -> pod.runningRequest("cpu").equals("500m"));
        assertThat(resized.condition("PodResizePending")).isEmpty();
        assertThat(resized.text("/status/containerStatuses/0/restartCount")).isEqualTo("1");
    }

    @Test
    void rejectsAPodThatNoCellHoldsAndReportsWhatIsFree() {
        for (String name : List.of("a", "b", "c")) {
            cluster.apply(pod("numa", name).guaranteed("cpu=10,memory=1Gi").onNode("numa"));
        }
        awaitPod("numa", "c", PodView::isRejected);
        await.until(LocalClusterTest::freeCpus, List.of("6", "6")::equals);

        cluster.delete(pod("numa", "a"));
        await.until(LocalClusterTest::freeCpus, List.of("16", "6")::equals);
    }

    @Test
    void sizesNewPodsToTheirVpasTarget() {
        local.vpaAdmission();
        var api = deployment("sized", "api").replicas(0).requests("cpu=100m").limits("cpu=200m");
        cluster.apply(
                api,
                vpa(api).mode("Recreate").recommends("cpu=500m"),
                cnr("plain").taint("a", "NoSchedule", "shared_cores"));
        cluster.apply(api.replicas(1));

        PodView pod = cluster.awaitReady("sized", "app=api", 1).get(0);
        assertThat(pod.request("cpu")).isEqualTo("500m");
        assertThat(pod.text("/spec/containers/0/resources/limits/cpu")).isEqualTo("1");
        assertThat(trimtab.object(ApiResource.LEASES, "kube-system", "vpa-admission-controller")
                        .find())
                .isPresent();
        assertThat(cluster.taints(ApiResource.CNRS, "plain")).containsExactly("a:NoSchedule");
    }

    @Test
    void listsInPagesAndWatchesFromThere() {
        List.of("a", "b", "c").forEach(name -> cluster.apply(object(CONFIG_MAPS, "paged", name)));
        var firstFields = new ArrayList<String>();
        var maps = trimtab.in(CONFIG_MAPS, "paged");
        String version = maps.param("limit", "2").list(parser -> firstFields.add(parser.nextName()));
        assertThat(firstFields).containsExactly("metadata", "metadata", "metadata");

        var events = new CopyOnWriteArrayList<String>();
        CompletableFuture<Void> running;
        try (Watch watch = maps.watch(version).open()) {
            running = CompletableFuture.runAsync(() -> watch.run((event, parser) -> events.add(
                    event + " " + KubeJson.read(parser).at("/metadata/name").asString())));
            cluster.delete(object(CONFIG_MAPS, "paged", "b"));
            await.until(() -> events.contains("DELETED b"));
        }
        assertThat(running).succeedsWithin(Duration.ofMinutes(1));
    }

    @Test
    void tellsWhatIsServedAndPassesOnWarnings() {
        assertThat(trimtab.discover("autoscaling.k8s.io/v1", "VerticalPodAutoscaler"))
                .contains(VPAS);
        assertThat(trimtab.discover("example.com/v1", "Widget")).isEmpty();

        var warnings = new ArrayList<String>();
        trimtab.in(CONFIG_MAPS, "default")
                .dryRun()
                .onWarning(warnings::add)
                .create(object(CONFIG_MAPS, "default", "odd").set("/odd", 1).json());
        assertThat(warnings).containsExactly("unknown field \"odd\"");
    }

    @Test
    void namesTheRightThatAServiceAccountLacks() {
        cluster.apply(object(SERVICE_ACCOUNTS, "rbac", "nobody"));
        try (var nobody = KubeClient.connect(local.plane().serviceAccountKubeconfig("rbac", "nobody"), null)) {
            assertThatThrownBy(() -> nobody.all(VPAS).list())
                    .hasMessageStartingWith("Not allowed to list verticalpodautoscalers.autoscaling.k8s.io");
        }
    }

    @Test
    void explainsAWrongTokenAndAWrongAuthorityAndReadsATokenFile() throws IOException {
        String good = Files.readString(local.plane().trimtabKubeconfig());
        Path file = dir.resolve("edited.kubeconfig");

        Files.writeString(file, good.replace("token: ", "token: wrong"));
        assertThatThrownBy(() -> KubeClient.connect(file, null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("refused the credentials (401)");

        String stranger = ServingCertificate.forHosts(List.of(Ports.LOOPBACK)).authorityData();
        Files.writeString(file, good.replaceAll("authority-data: .*", "authority-data: " + stranger));
        assertThatThrownBy(() -> KubeClient.connect(file, null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("could not be verified");

        Files.writeString(dir.resolve("token"), good.substring(good.indexOf("token: ") + "token: ".length()));
        Files.writeString(file, good.replaceAll("token: .*", "tokenFile: token"));
        try (var client = KubeClient.connect(file, null)) {
            assertThat(client.all(ApiResource.NODES).list()).hasSize(2);
        }
    }

    @Test
    void knowsItsOwnKubeconfigFromOneThatWasAddedTo() throws IOException {
        Path own = local.plane().trimtabKubeconfig();
        Path extended = Files.writeString(dir.resolve("extended"), Files.readString(own) + "  - name: production\n");

        assertThat(ControlPlane.wrote(own)).isTrue();
        assertThat(ControlPlane.wrote(extended)).isFalse();
    }

    @Test
    void kubeletsCarryOnAfterTheApiServerRestarts() {
        local.plane().stopApiServer();
        assertThat(catchThrowableOfType(KubeException.class, () -> cluster.pods("default"))
                        .isTransient())
                .isTrue();
        local.plane().startApiServer();

        cluster.apply(pod("restart", "late").onNode("plain"));
        assertThat(awaitPod("restart", "late", PodView::isReady).text("/status/startTime"))
                .isNotEmpty();
    }

    private static PodView awaitPod(String namespace, String name, Predicate<PodView> condition) {
        return await.until(() -> cluster.pod(namespace, name).orElseThrow(), condition);
    }

    private static void awaitAllowedDisruptions(int count) {
        var budget = cluster.kube().object(ApiResource.POD_DISRUPTION_BUDGETS, "evict", "web");
        await.until(() -> budget.get().at("/status/disruptionsAllowed").asInt(-1) == count);
    }

    private static void evict(PodView pod) {
        trimtab.object(PODS, pod.namespace(), pod.name())
                .subresource("eviction")
                .create(KubeJson.parse("""
                {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "%s"}}""".formatted(pod.name())));
    }

    private static void resize(String cpu) {
        cluster.kube().object(PODS, "resize", "app").subresource("resize").strategicPatch(KubeJson.parse("""
                {"spec": {"containers": [{"name": "app", "resources": {"requests": {"cpu": "%s"}}}]}}""".formatted(
                        cpu)));
    }

    private static List<String> freeCpus() {
        return trimtab.object(TOPOLOGIES, "numa").find().stream()
                .flatMap(report -> report.path("zones").valueStream())
                .map(zone -> zone.at("/resources/0/available").asString())
                .toList();
    }
}
