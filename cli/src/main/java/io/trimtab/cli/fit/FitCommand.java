package io.trimtab.cli.fit;

import io.trimtab.cli.frame.ConfigOptions;
import io.trimtab.cli.frame.OutputOptions;
import io.trimtab.cli.frame.SnapshotOptions;
import io.trimtab.common.BadInputException;
import io.trimtab.common.Json;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Unknown;
import io.trimtab.common.rules.numa.Fit;
import io.trimtab.common.settings.Settings;
import io.trimtab.common.view.View;
import io.trimtab.topology.NodeFit;
import io.trimtab.topology.TopologyService;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "fit",
        description =
                "Shows on which nodes and NUMA cells a pod fits, and why not on the others. Ignores selectors, taints and node totals.")
public final class FitCommand implements Runnable {
    @Option(
            names = "--pod",
            required = true,
            paramLabel = "NS/NAME",
            order = 1,
            description = "A pod of the input or the cluster.")
    private String podName = "";

    @Mixin
    private SnapshotOptions snapshot = new SnapshotOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private ConfigOptions config = new ConfigOptions();

    @Override
    public void run() {
        if (!podName.matches("([^/]+/)?[^/]+")) {
            throw new BadInputException(
                    "--pod takes NS/NAME, as in --pod shop/web-1; \"%s\" is not that.".formatted(podName));
        }
        Settings settings = config.settings();
        Instant now = snapshot.now();
        View view = snapshot.read(settings, List.of(Kinds.POD, Kinds.NODE, Kinds.NRT, Kinds.CNR, Kinds.NAMESPACE));
        Pod pod = find(podName.contains("/") ? podName : "default/" + podName, view);
        List<NodeFit> fits = TopologyService.from(settings).fit(pod, view, now);
        if (fits.isEmpty()) {
            output.err()
                    .println(
                            "There is no Node to try. Add the nodes: kubectl get nodes,noderesourcetopologies -o yaml");
        }
        if (output.isJson()) {
            output.printJson(json(pod, fits));
        } else {
            FitText.lines(pod, fits).forEach(output::println);
        }
    }

    private static Pod find(String fullName, View view) {
        for (Unknown unknown : view.all(Kinds.UNKNOWN)) {
            if (unknown.is(Kinds.POD) && unknown.objectId().startsWith(fullName + "/")) {
                throw new BadInputException(unknown.describe());
            }
        }
        return view.all(Kinds.POD).stream()
                .filter(pod -> pod.fullName().equals(fullName))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "There is no pod %s among the %d read. Check --pod, or add the pod's manifest with -f."
                                .formatted(fullName, view.all(Kinds.POD).size())));
    }

    private static ObjectNode json(Pod pod, List<NodeFit> fits) {
        ObjectNode json = Json.MAPPER.createObjectNode().put("pod", pod.fullName());
        ObjectNode nodes = json.putObject("nodes");
        for (NodeFit each : fits) {
            ObjectNode node =
                    nodes.putObject(each.node()).put("fits", each.fit().fits());
            if (each.fit() instanceof Fit.Miss miss) {
                node.put("message", miss.message());
                continue;
            }
            ArrayNode cells = node.put("score", each.score()).putArray("cells");
            if (each.fit() instanceof Fit.Aligned aligned) {
                aligned.cells().forEach(cells::add);
            }
        }
        return json;
    }
}
