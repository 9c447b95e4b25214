package io.trimtab.local.kubelet;

import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeException;
import io.trimtab.kube.Watch.Event;
import io.trimtab.local.manifest.PodView;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The kubelet and topology exporter of every Node in a cluster. Pods are admitted in the order in which their bindings are
 * seen, and follow any {@link Cue}. A node with {@link Hardware} reports when it registers, then each second unless told
 * otherwise, with a fingerprint.
 */
public final class Kubelets implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Kubelets.class);

    private final KubeClient kube;
    private final PodWorkers workers;
    private final Follower nodes;
    private final Follower pods;
    private final ScheduledThreadPoolExecutor reporter =
            new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
    private final Map<String, Machine> machines = new HashMap<>();
    private final Map<String, PodView> awaitingTheirNode = new LinkedHashMap<>();
    // Also the lock that keeps an older report from being written over a newer one.
    private final Map<Machine, ObjectNode> published = new HashMap<>();
    private @Nullable ScheduledFuture<?> reporting;
    private boolean fingerprints = true;

    private Kubelets(KubeClient kube) {
        this.kube = kube;
        this.workers = new PodWorkers(kube);
        this.nodes = new Follower(kube.all(ApiResource.NODES), this::onNodes, this::onNode);
        this.pods =
                new Follower(kube.all(ApiResource.PODS).fieldSelector("spec.nodeName!="), this::onPods, this::onPod);
    }

    public static Kubelets start(KubeClient kube) {
        var kubelets = new Kubelets(kube);
        kubelets.nodes.start("kubelets-nodes");
        kubelets.pods.start("kubelets-pods");
        kubelets.reportEvery(Duration.ofSeconds(1));
        return kubelets;
    }

    /** The next reports come one interval from now. */
    public synchronized void reportEvery(Duration interval) {
        reportOnDemand();
        reporting = reporter.scheduleWithFixedDelay(
                () -> publishQuietly(allMachines()), interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** After a node's first report, only {@link #publishReports} writes one. */
    public synchronized void reportOnDemand() {
        if (reporting != null) {
            reporting.cancel(false);
        }
    }

    /** Whether reports from now on name the pods that they have counted. */
    public synchronized void fingerprints(boolean on) {
        fingerprints = on;
    }

    /** Writes each report that has changed since it was last written, and returns when that is done. */
    public void publishReports() {
        allMachines().forEach(this::publish);
    }

    @Override
    public void close() {
        nodes.close();
        pods.close();
        workers.close();
        reporter.shutdownNow();
    }

    private synchronized void onNodes(List<ObjectNode> all) {
        machines.keySet().retainAll(fieldOfEach(all, "/metadata/name"));
        all.forEach(node -> onNode(Event.MODIFIED, node));
    }

    private synchronized void onNode(Event event, ObjectNode node) {
        String name = node.at("/metadata/name").asString();
        Machine known = machines.get(name);
        if (event == Event.DELETED) {
            machines.remove(name);
        } else if (known != null && known.uid.equals(node.at("/metadata/uid").asString())) {
            known.update(node);
        } else {
            var machine = new Machine(node);
            machine.update(node);
            machines.put(name, machine);
            awaitingTheirNode.values().stream()
                    .filter(pod -> pod.node().equals(name))
                    .toList()
                    .forEach(pod -> onPod(Event.MODIFIED, pod.json()));
            reporter.execute(() -> publishQuietly(List.of(machine)));
        }
    }

    private synchronized void onPods(List<ObjectNode> all) {
        Set<String> uids = fieldOfEach(all, "/metadata/uid");
        awaitingTheirNode.keySet().retainAll(uids);
        machines.values().forEach(machine -> machine.keepOnly(uids));
        all.forEach(pod -> onPod(Event.MODIFIED, pod));
    }

    private synchronized void onPod(Event event, ObjectNode json) {
        var pod = new PodView(json);
        Machine machine = machines.get(pod.node());
        if (machine == null && event != Event.DELETED) {
            awaitingTheirNode.put(pod.uid(), pod);
            return;
        }
        awaitingTheirNode.remove(pod.uid());
        if (machine != null && event == Event.DELETED) {
            machine.forget(pod.uid());
        } else if (machine != null) {
            workers.submit(pod, machine.see(pod));
        }
    }

    private synchronized List<Machine> allMachines() {
        return List.copyOf(machines.values());
    }

    private synchronized @Nullable ObjectNode reportOf(Machine machine) {
        return machine.report(fingerprints).orElse(null);
    }

    private void publish(Machine machine) {
        synchronized (published) {
            ObjectNode report = reportOf(machine);
            if (report != null && !report.equals(published.get(machine))) {
                kube.object(ApiResource.TOPOLOGIES, report.at("/metadata/name").asString())
                        .apply(report, "stand-in-kubelet");
                published.put(machine, report);
            }
        }
    }

    private void publishQuietly(List<Machine> some) {
        try {
            some.forEach(this::publish);
        } catch (KubeException e) {
            log.debug("The reports will be written next time", e);
        }
    }

    private static Set<String> fieldOfEach(List<ObjectNode> objects, String pointer) {
        return objects.stream()
                .map(object -> object.at(pointer))
                .map(JsonNode::asString)
                .collect(Collectors.toSet());
    }
}
