package io.trimtab.bench;

import io.trimtab.common.bus.Xxh64;
import io.trimtab.common.model.Stored;
import io.trimtab.common.project.KeptAnnotations;
import io.trimtab.common.project.Projector;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeJson;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A made-up cluster that needs no action. Each workload has a Deployment, a ReplicaSet and a VPA; each node a CNR, a NUMA
 * report and, among the pods, an agent. Two pods in fifteen share one namespace, and the other namespaces have ten workloads.
 */
final class Fleet {
    static final String AGENT = "katalyst-agent";
    static final ApiResource POD_METRICS = new ApiResource("metrics.k8s.io", "v1beta1", "pods", "PodMetrics", true);
    private static final Instant EPOCH = Instant.parse("2026-01-01T00:00:00Z");

    /** Has the recommender serve every VPA. Its usual floor would put each proxy's request out of range. */
    static final Map<String, String> SERVED = Map.of(
            "trimtab.recommender.recommender-name", "default",
            "trimtab.recommender.pod-recommendation-min-memory-mb", "64");

    /** All objects of a kind, each as the values of its template. */
    record Items(ApiResource resource, int count, IntFunction<Map<String, String>> values) {
        String json(int index) {
            return Templates.json(resource.kind(), values.apply(index));
        }
    }

    record App(String namespace, String name, int firstPod, int replicas) {}

    private final int nodes;
    private final int pods;
    private final List<App> apps = new ArrayList<>();
    private final int[] appOfPod;
    private final int crowd;
    private final AtomicIntegerArray changes;
    private final Set<Integer> starved = ConcurrentHashMap.newKeySet();

    /** With 10 to 30 replicas a workload. */
    Fleet(int nodes, int pods) {
        this(nodes, pods, 10, 30);
    }

    Fleet(int nodes, int pods, int fewestReplicas, int mostReplicas) {
        this.nodes = nodes;
        this.pods = pods;
        this.appOfPod = new int[pods - nodes];
        this.changes = new AtomicIntegerArray(pods);
        this.crowd = pods * 2 / 15;
        var random = new Random(1);
        for (int pod = 0; pod < appOfPod.length; ) {
            int replicas =
                    Math.min(fewestReplicas + random.nextInt(mostReplicas - fewestReplicas + 1), appOfPod.length - pod);
            Arrays.fill(appOfPod, pod, pod + replicas, apps.size());
            apps.add(
                    new App(pod < crowd ? "crowded" : "team-" + apps.size() / 10, "app-" + apps.size(), pod, replicas));
            pod += replicas;
        }
    }

    int nodes() {
        return nodes;
    }

    int pods() {
        return pods;
    }

    List<App> apps() {
        return apps;
    }

    /** The pods below this index are in the crowded namespace. */
    int crowd() {
        return crowd;
    }

    /** The pods from this index on are agents. */
    int appPods() {
        return appOfPod.length;
    }

    List<Items> all() {
        List<String> namespaces = Stream.concat(
                        Stream.of("kube-system", "agents"), apps.stream().map(App::namespace))
                .distinct()
                .toList();
        return List.of(
                new Items(
                        ApiResource.NAMESPACES, namespaces.size(), index -> Map.of("namespace", namespaces.get(index))),
                new Items(ApiResource.NODES, nodes, this::node),
                new Items(ApiResource.CNRS, nodes, this::node),
                new Items(ApiResource.TOPOLOGIES, nodes, this::node),
                new Items(ApiResource.DEPLOYMENTS, apps.size(), this::app),
                new Items(ApiResource.REPLICA_SETS, apps.size(), this::app),
                new Items(ApiResource.VPAS, apps.size(), this::app),
                new Items(ApiResource.PODS, pods, pod -> pod(pod, 1)));
    }

    Items of(ApiResource resource) {
        return all().stream()
                .filter(objects -> objects.resource().equals(resource))
                .findFirst()
                .orElseThrow();
    }

    /** What the metrics API says of each pod that is no agent. */
    Items usage() {
        return new Items(
                POD_METRICS,
                appPods(),
                pod -> usage(appOfPod[pod], pod, pod(pod, 1).get("name")));
    }

    /** Each pod keeps to a level of its own, from 70 to 85% of its requests, so that no pod needs a new size. */
    Map<String, String> usage(int app, int pod, String name) {
        double level = 0.7 + 0.15 * Math.floorMod(Xxh64.of("level", pod), 10_000) / 10_000;
        return Map.of(
                "name",
                name,
                "namespace",
                apps.get(app).namespace(),
                "app",
                apps.get(app).name(),
                "now",
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                "cpu",
                Math.round(level * millicores(app) * 1e6) + "n",
                "memory",
                Math.round(level * (512 << 10)) + "Ki",
                "proxyCpu",
                Math.round(level * 50e6) + "n",
                "proxyMemory",
                Math.round(level * (64 << 10)) + "Ki");
    }

    /** Moves the time at which the pod became ready, which changes its record and calls for no action. */
    void touch(int pod) {
        changes.incrementAndGet(pod);
    }

    /** Puts the pod's request below its VPA's range, or back. */
    void starve(int pod, boolean on) {
        if (on) {
            starved.add(pod);
        } else {
            starved.remove(pod);
        }
    }

    static String nodeName(int node) {
        return "node-" + node;
    }

    static int podIndex(String name) {
        return Integer.parseInt(name.substring(name.lastIndexOf('-') + 1));
    }

    Map<String, String> pod(int pod, long version) {
        boolean agent = pod >= appOfPod.length;
        int app = agent ? -1 : appOfPod[pod];
        String name = agent ? AGENT : apps.get(app).name();
        return Map.of(
                "name", name + "-7c9d8f6b5-" + pod,
                "namespace", agent ? "agents" : apps.get(app).namespace(),
                "app", name,
                "uid", uid(1, pod),
                "owner", uid(2, app),
                "node", nodeName(pod % nodes),
                "cpu", starved.contains(pod) ? "10m" : cpu(app),
                "created", EPOCH.plusSeconds(pod).toString(),
                "ready", EPOCH.plusSeconds(pod + 5L + changes.get(pod)).toString(),
                "version", Long.toString(version));
    }

    Map<String, String> node(int node) {
        return Map.of(
                "node",
                nodeName(node),
                "uid",
                uid(4, node),
                "created",
                EPOCH.toString(),
                "pool",
                node < nodes ? "general" : "added",
                "free",
                Integer.toString(node % 24));
    }

    private Map<String, String> app(int index) {
        App app = apps.get(index);
        return Map.of(
                "app",
                app.name(),
                "namespace",
                app.namespace(),
                "uid",
                uid(3, index),
                "owner",
                uid(2, index),
                "cpu",
                cpu(index),
                "replicas",
                Integer.toString(app.replicas()));
    }

    private static String cpu(int app) {
        return millicores(app) + "m";
    }

    /** The record that the watcher would make of an object. */
    static Stored project(String object) {
        JsonNode json = KubeJson.parse(object);
        String group = json.path("apiVersion").asString().replaceFirst("/?[^/]*$", "");
        return new Projector(new KeptAnnotations(List.of("vpaObservedContainers")), "default")
                .project(group, json.path("kind").asString(), json)
                .orElseThrow();
    }

    private static int millicores(int app) {
        return 100 + Math.floorMod(app, 80) * 10;
    }

    private static String uid(int kind, int index) {
        return new UUID(Xxh64.of("high" + index, kind), Xxh64.of("low" + index, kind)).toString();
    }
}
