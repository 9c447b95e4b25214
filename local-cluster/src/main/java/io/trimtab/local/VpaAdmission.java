package io.trimtab.local;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeException;
import io.trimtab.kube.KubeJson;
import io.trimtab.local.manifest.Manifests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Stands in for the VPA admission controller: a real mutating webhook that sizes new pods, and the Lease that says it is alive. */
public final class VpaAdmission implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(VpaAdmission.class);
    private static final String NAME = "vpa-admission-controller";
    private static final int RENEW_SECONDS = 10;
    private static final DateTimeFormatter MICRO_TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    private final Cluster cluster;
    private final HttpsServer server;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(4);
    private volatile boolean sizing = true;
    private volatile boolean called;
    private boolean alive = true;

    private VpaAdmission(Cluster cluster, HttpsServer server) {
        this.cluster = cluster;
        this.server = server;
    }

    static VpaAdmission start(Cluster cluster) {
        VpaAdmission admission;
        try {
            admission = new VpaAdmission(
                    cluster, HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            admission.serve();
            return admission;
        } catch (RuntimeException e) {
            admission.close();
            throw e;
        }
    }

    /** Off, new pods keep their template's size while the Lease stays fresh, as behind a misconfigured webhook. */
    public void sizeNewPods(boolean on) {
        sizing = on;
    }

    /** Off, the Lease is a day old and stays so. */
    public synchronized void keepLeaseFresh(boolean on) {
        alive = on;
        writeLease(on ? Instant.now() : Instant.now().minus(Duration.ofDays(1)));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve() {
        var certificate = ServingCertificate.forHosts(List.of(Ports.LOOPBACK));
        server.setHttpsConfigurator(new HttpsConfigurator(certificate.serverContext()));
        server.createContext("/", this::review);
        server.setExecutor(threads);
        server.start();
        cluster.applyYaml(
                """
                apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: {name: %s}
                webhooks:
                  - name: vpa.stand-in.trimtab.io
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    failurePolicy: Fail
                    clientConfig: {url: "https://%s:%s/", caBundle: "%s"}
                    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
                """.formatted(NAME, Ports.LOOPBACK, server.getAddress().getPort(), certificate.authorityData()));
        Waits.until("the API server calls the VPA webhook", Duration.ofMinutes(1), () -> {
            cluster.kube()
                    .in(ApiResource.PODS, "kube-system")
                    .dryRun()
                    .create(Manifests.pod("kube-system", "webhook-probe").json());
            return called;
        });
        keepLeaseFresh(true);
        var unused = threads.scheduleWithFixedDelay(this::renew, RENEW_SECONDS, RENEW_SECONDS, TimeUnit.SECONDS);
    }

    private synchronized void renew() {
        try {
            if (alive) {
                writeLease(Instant.now());
            }
        } catch (KubeException e) {
            log.debug("The Lease will be renewed next time", e);
        }
    }

    private void writeLease(Instant renewed) {
        cluster.apply(Manifests.object(ApiResource.LEASES, "kube-system", NAME)
                .set("/spec/holderIdentity", "stand-in")
                .set("/spec/renewTime", MICRO_TIME.format(renewed)));
    }

    private void review(HttpExchange exchange) throws IOException {
        try (exchange) {
            called = true;
            JsonNode request =
                    KubeJson.MAPPER.readTree(exchange.getRequestBody()).path("request");
            ObjectNode review =
                    KubeJson.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
            ObjectNode response = review.putObject("response")
                    .put("uid", request.path("uid").asString())
                    .put("allowed", true);
            ArrayNode patch = sizing
                    ? VpaSizing.patch(cluster.kube(), request.path("namespace").asString(), request.path("object"))
                    : KubeJson.MAPPER.createArrayNode();
            if (!patch.isEmpty()) {
                response.put("patchType", "JSONPatch").put("patch", KubeJson.MAPPER.writeValueAsBytes(patch));
            }
            byte[] body = KubeJson.MAPPER.writeValueAsBytes(review);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
