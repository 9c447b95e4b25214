package io.trimtab.local;

import io.trimtab.common.BadInputException;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeJson;
import io.trimtab.local.binaries.Binaries;
import io.trimtab.local.manifest.Manifests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import okhttp3.Request;
import okhttp3.Response;
import tools.jackson.databind.node.ObjectNode;

/**
 * Real etcd, kube-apiserver, kube-controller-manager and kube-scheduler, as child processes. RBAC is on. The user {@code
 * admin} is not audited; the user {@code trimtab} is, and holds every right through the ClusterRoleBinding {@code trimtab-local}.
 */
public final class ControlPlane implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);
    private static final String API_SERVER = "kube-apiserver";
    private static final String SCHEDULER = "kube-scheduler";
    // Collecting less often shortens the start.
    private static final Map<String, String> GO_SETTINGS = Map.of("GOGC", "250");

    private final Path dir;
    private final Binaries binaries;
    private final Credentials credentials;
    private final ServerFlags flags;
    private final String server;
    private final Path adminKubeconfig;
    private final Path trimtabKubeconfig;
    private final KubeClient admin;
    private final AuditLog audit;
    private final Map<String, ChildProcess> running = new LinkedHashMap<>();

    private ControlPlane(Path dir, ClusterOptions options, Binaries binaries) {
        this.dir = dir;
        this.binaries = binaries;
        this.credentials = new Credentials(dir.resolve("credentials"), options.hosts());
        this.flags = new ServerFlags(dir, options, credentials);
        this.server = options.localUrl(flags.apiPort);
        this.adminKubeconfig =
                credentials.writeKubeconfig(dir.resolve("admin.kubeconfig"), server, "admin", credentials.adminToken);
        this.trimtabKubeconfig = writeTrimtabKubeconfig(dir.resolve("trimtab.kubeconfig"), server);
        this.admin = KubeClient.open(adminKubeconfig, null);
        this.audit = new AuditLog(flags.auditLog);
    }

    /**
     * Returns once the API server serves the CRDs and the scheduler, if wanted, schedules.
     *
     * @param dir a new or empty folder, for etcd's data, the credentials and {@code logs/}
     * @throws BadInputException if the programs cannot be had, or the port is taken
     */
    public static ControlPlane start(Path dir, ClusterOptions options) {
        if (!Ports.isFree(options.address(), options.port())) {
            throw new BadInputException("The API server cannot listen on " + options.address() + " port "
                    + options.port() + ". Stop what uses it, or choose another address or port.");
        }
        var plane = new ControlPlane(dir.toAbsolutePath(), options, Binaries.locate());
        try {
            plane.boot(options);
            return plane;
        } catch (RuntimeException e) {
            plane.close();
            throw e;
        }
    }

    /** Whether a file is a kubeconfig that some local control plane wrote, and that nobody has added to. */
    public static boolean wrote(Path kubeconfig) {
        return Credentials.wrote(kubeconfig);
    }

    public KubeClient admin() {
        return admin;
    }

    public Path adminKubeconfig() {
        return adminKubeconfig;
    }

    public Path trimtabKubeconfig() {
        return trimtabKubeconfig;
    }

    /** A kubeconfig for the user {@code trimtab} that reaches this API server by another URL, such as a proxy's. */
    public Path writeTrimtabKubeconfig(Path file, String url) {
        return credentials.writeKubeconfig(file, url, "trimtab", credentials.trimtabToken);
    }

    /** A kubeconfig with a token of an existing service account, good for a day. */
    public Path serviceAccountKubeconfig(String namespace, String name) {
        ObjectNode request = KubeJson.parse("{\"spec\": {\"expirationSeconds\": 86400}}");
        ObjectNode issued = admin.object(ApiResource.SERVICE_ACCOUNTS, namespace, name)
                .subresource("token")
                .create(request);
        return credentials.writeKubeconfig(
                dir.resolve(namespace + "." + name + ".kubeconfig"),
                server,
                name,
                issued.at("/status/token").asString());
    }

    public String server() {
        return server;
    }

    public int port() {
        return flags.apiPort;
    }

    public AuditLog audit() {
        return audit;
    }

    public Binaries binaries() {
        return binaries;
    }

    public Path logDir() {
        return dir.resolve("logs");
    }

    /** Kills it; etcd keeps the cluster's state. */
    public void stopApiServer() {
        stop(API_SERVER);
    }

    /** On the same port, and returns once it is ready. */
    public void startApiServer() {
        launch(API_SERVER, flags.apiServer()).awaitReady(START_LIMIT, () -> isReady(server));
    }

    /** Starts the stock scheduler in place of any that runs, and returns once it schedules. */
    public void startScheduler() {
        startScheduler(KubeJson.object());
    }

    /** As {@link #startScheduler()}, with an extender that filters, scores and binds every pod. */
    public void startSchedulerWithExtender(String urlPrefix) {
        ObjectNode config = KubeJson.object();
        config.putArray("extenders")
                .addObject()
                .put("urlPrefix", urlPrefix)
                .put("filterVerb", "filter")
                .put("prioritizeVerb", "prioritize")
                .put("bindVerb", "bind")
                .put("weight", 1)
                .put("nodeCacheCapable", true)
                .put("ignorable", false);
        startScheduler(config);
    }

    /** As {@link #startScheduler()}, from a KubeSchedulerConfiguration whose connection and leader election are replaced. */
    public void startScheduler(ObjectNode config) {
        int port = Ports.free();
        launch(SCHEDULER, flags.scheduler(config, adminKubeconfig, port))
                .awaitReady(START_LIMIT, () -> isReady("https://" + Ports.LOOPBACK + ":" + port));
    }

    public void stopScheduler() {
        stop(SCHEDULER);
    }

    /** Kills the servers outright: the cluster's state is not kept, so a graceful stop would only be slower. */
    @Override
    public synchronized void close() {
        admin.close();
        var names = new ArrayList<>(running.keySet());
        for (int i = names.size() - 1; i >= 0; i--) {
            stop(names.get(i));
        }
    }

    private void boot(ClusterOptions options) {
        try {
            Files.createDirectories(logDir());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        launch("etcd", flags.etcd()).awaitReady(START_LIMIT, () -> Ports.answers(flags.etcdPort));
        startApiServer();
        var cluster = new Cluster(admin);
        cluster.apply(Manifests.clusterRoleBinding("trimtab-local", "cluster-admin", "trimtab"));
        // First, or the garbage collector would learn of these kinds only at its next discovery, 30 s later.
        cluster.installCrds(options.crds());
        launch("kube-controller-manager", flags.controllerManager(adminKubeconfig));
        if (options.scheduler()) {
            startScheduler();
        }
    }

    private synchronized ChildProcess launch(String name, List<String> arguments) {
        stop(name);
        var command = new ArrayList<>(List.of(binaries.server(name).toString()));
        command.addAll(arguments);
        ChildProcess child = ChildProcess.start(name, command, GO_SETTINGS, logDir());
        running.put(name, child);
        return child;
    }

    private synchronized void stop(String name) {
        ChildProcess child = running.remove(name);
        if (child != null) {
            child.close();
        }
    }

    private boolean isReady(String url) {
        var request = new Request.Builder().url(url + "/readyz").build();
        var http = admin.apiClient()
                .getHttpClient()
                .newBuilder()
                .callTimeout(Duration.ofSeconds(5))
                .build();
        try (Response response = http.newCall(request).execute()) {
            return response.isSuccessful();
        } catch (IOException notYet) {
            return false;
        }
    }
}
