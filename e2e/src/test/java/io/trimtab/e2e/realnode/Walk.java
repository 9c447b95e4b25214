package io.trimtab.e2e.realnode;

import static io.trimtab.local.manifest.Manifests.container;
import static io.trimtab.local.manifest.Manifests.pod;

import io.trimtab.common.Json;
import io.trimtab.common.model.Node;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Resources;
import io.trimtab.common.rules.numa.Fit;
import io.trimtab.common.rules.numa.Requests;
import io.trimtab.common.settings.Settings;
import io.trimtab.common.view.Store;
import io.trimtab.local.manifest.PodManifest;
import io.trimtab.local.manifest.PodView;
import io.trimtab.topology.TopologyService;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Sends random pods straight to the kubelet, whatever Trimtab predicts from the agent's report, and compares the verdicts. The
 * pods never start, for want of a network, which makes a verdict cheap and keeps their init containers' memory booked.
 */
final class Walk {
    private static final String NAMESPACE = "walk";
    private static final int MOST_RESIDENTS = 5;

    private final RealNode real;
    private final Random random;
    private final List<PodView> residents = new ArrayList<>();
    private int sent;

    int admitted;
    int rejected;
    final List<String> placedAndRejected = new ArrayList<>();
    final List<String> refusedInVain = new ArrayList<>();
    final List<String> inOtherCells = new ArrayList<>();

    Walk(RealNode real, long seed) {
        this.real = real;
        this.random = new Random(seed);
    }

    /** Goes on until the Topology Manager has judged that many more pods, and leaves the node empty. */
    void judge(int pods, boolean mostlyWholeCores) {
        Node node = real.node();
        for (int until = admitted + rejected + pods; admitted + rejected < until; ) {
            if (residents.size() >= MOST_RESIDENTS || random.nextInt(8) == 0) {
                removeResidents(() -> random.nextInt(3) > 0);
            }
            PodManifest pod = randomPod(mostlyWholeCores);
            if (fitsTotals(node, pod)) {
                step(node, pod);
            }
        }
        removeResidents(() -> true);
        awaitReport();
    }

    /** The scheduler sends no other pod. The sum starts with the agent's requests. */
    private boolean fitsTotals(Node node, PodManifest pod) {
        var requested = new HashMap<>(Map.of(Resources.CPU, 5L, Resources.MEMORY, 128L << 20));
        Stream.concat(residents.stream().map(PodView::json), Stream.of(pod.json()))
                .forEach(json -> Requests.add(requested, Requests.total(real.projector.pod(json))));
        return requested.entrySet().stream()
                .allMatch(request -> request.getValue() <= node.allocatable().get(request.getKey()));
    }

    private void step(Node node, PodManifest manifest) {
        NodeFacts facts = awaitReport();
        Store view = io.trimtab.testing.Manifests.view(List.of(node, facts));
        residents.forEach(resident -> view.put(real.projector.pod(resident.json())));
        Pod pod = real.projector.pod(manifest.json());
        Fit predicted = TopologyService.from(Settings.DEFAULTS)
                .fit(pod, view, Instant.now())
                .get(0)
                .fit();

        real.cluster.apply(manifest.onNode(RealNode.NAME));
        // A kubelet that has just started gives a rejected pod a start time, and only later the phase Failed.
        PodView judged = RealNode.await("the verdict on " + manifest.name())
                .until(
                        () -> real.cluster.pod(NAMESPACE, manifest.name()).orElseThrow(),
                        seen -> !seen.json().at("/status/containerStatuses").isEmpty() || seen.isFinished());

        List<Integer> cells = judged.isFinished() ? List.of() : cellsOf(judged);
        String observation = Json.MAPPER.writeValueAsString(
                Map.of("pod", pod, "facts", facts, "reason", judged.text("/status/reason"), "cells", cells));
        real.append("walk.jsonl", observation);
        if (judged.isFinished()) {
            real.remove(judged);
        } else {
            residents.add(judged);
        }
        // A pod that the node's totals refuse, as the scheduler would have, says nothing of the cells.
        if (judged.isRejected()) {
            rejected++;
            if (predicted.fits()) {
                placedAndRejected.add(observation);
            }
        } else if (!judged.isFinished()) {
            admitted++;
            if (!(predicted instanceof Fit.Aligned aligned)) {
                refusedInVain.add(observation);
            } else if (!aligned.cells().equals(cells)) {
                inOtherCells.add(observation);
            }
        }
    }

    private NodeFacts awaitReport() {
        Set<String> names = residents.stream().map(PodView::key).collect(Collectors.toSet());
        List<String> guaranteed = residents.stream()
                .filter(pod -> pod.text("/status/qosClass").equals("Guaranteed"))
                .map(PodView::uid)
                .toList();
        return RealNode.await("a report of " + names).until(real::facts, facts -> {
            NodeFacts.Topology report = facts.spec().topology();
            return report != null
                    && report.pods().stream()
                            .filter(name -> !name.startsWith(RealNode.AGENT_NAMESPACE + "/"))
                            .collect(Collectors.toSet())
                            .equals(names)
                    && report.podUids().containsAll(guaranteed);
        });
    }

    /** From the kubelet's own file: the cells of the memory of the pod's app containers and sidecars. */
    private List<Integer> cellsOf(PodView pod) {
        JsonNode entries = real.memoryManagerState().path("entries").path(pod.uid());
        return entries.properties().stream()
                .filter(container -> !container.getKey().startsWith("init"))
                .flatMap(container -> container.getValue().findValues("numaAffinity").stream())
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asInt)
                .distinct()
                .sorted()
                .toList();
    }

    private void removeResidents(BooleanSupplier which) {
        for (PodView pod : List.copyOf(residents)) {
            if (which.getAsBoolean()) {
                real.remove(pod);
                residents.remove(pod);
            }
        }
    }

    private PodManifest randomPod(boolean mostlyWholeCores) {
        PodManifest pod = pod(NAMESPACE, "p" + sent++).podSpec("containers", List.of());
        boolean guaranteed = random.nextInt(10) > 0;
        for (int i = 0, count = pick(0, 0, 0, 1, 1, 2); i < count; i++) {
            if (random.nextInt(3) == 0) {
                pod.sidecar(container("sidecar" + i).guaranteed(size(mostlyWholeCores)));
            } else {
                pod.initContainer(container("init" + i).guaranteed(size(mostlyWholeCores)));
            }
        }
        for (int i = 0, count = pick(1, 1, 1, 2, 2, 3); i < count; i++) {
            pod.container(
                    guaranteed
                            ? container("app" + i).guaranteed(size(mostlyWholeCores))
                            : container("app" + i).requests("cpu=100m,memory=64Mi"));
        }
        return pod;
    }

    /** The cells have 4 and 6 CPUs, about 1,400Mi and 1,700Mi of memory, and 256Mi of huge pages each. */
    private String size(boolean mostlyWholeCores) {
        String cpu = mostlyWholeCores
                ? pick("200m", "500m", "1", "2", "2", "2", "4")
                : pick("100m", "200m", "500m", "1", "1", "1", "2", "2", "3", "4", "5", "7");
        String size =
                "cpu=%s,memory=%dMi".formatted(cpu, pick(64, 64, 64, 128, 128, 128, 256, 256, 500, 800, 1600, 2000));
        return random.nextInt(6) > 0 ? size : size + ",hugepages-2Mi=%dMi".formatted(pick(32, 100, 200, 300));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
