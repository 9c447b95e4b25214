package io.trimtab.cli.control;

import io.trimtab.cli.frame.ConfigOptions;
import io.trimtab.cli.frame.KubeOptions;
import io.trimtab.cli.frame.OutputOptions;
import io.trimtab.cli.frame.Table;
import io.trimtab.cli.frame.Words;
import io.trimtab.common.BadInputException;
import io.trimtab.common.settings.Safety;
import io.trimtab.common.settings.Settings;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeException;
import io.trimtab.kube.KubeJson;
import io.trimtab.kube.KubeRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "prune",
        description =
                "Lists the taints and trimtab.io/ labels that Trimtab owns, and with --yes removes them. Stop Trimtab first.")
public final class PruneCommand implements Runnable {
    private static final int ATTEMPTS = 8;

    @Option(names = "--yes", order = 10, description = "Remove them.")
    private boolean remove;

    @Mixin
    private KubeOptions cluster = new KubeOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private ConfigOptions config = new ConfigOptions();

    @Override
    public void run() {
        Settings settings = config.settings();
        if (remove && settings.get(Safety.DRY_RUN)) {
            throw new BadInputException(
                    "--yes would write, and trimtab.safety.dry-run is true. Leave out one of them.");
        }
        try (KubeClient kube = cluster.connect(settings)) {
            List<Marks> found = Stream.of(ApiResource.NODES, ApiResource.CNRS)
                    .flatMap(resource -> find(kube, resource).stream())
                    .toList();
            List<Marks> shown = remove
                    ? found.stream()
                            .flatMap(marks -> remove(kube, marks).stream())
                            .toList()
                    : found;
            if (output.isJson()) {
                printJson(shown);
            } else {
                printText(shown);
            }
        }
    }

    private static List<Marks> find(KubeClient kube, ApiResource resource) {
        var found = new ArrayList<Marks>();
        try {
            kube.all(resource)
                    .list(parser -> Marks.on(resource, KubeJson.read(parser)).ifPresent(found::add));
        } catch (KubeException failure) {
            // A cluster without Katalyst does not serve CNRs.
            if (!failure.isNotFound()) {
                throw failure;
            }
        }
        return found;
    }

    /** Gives what was removed in the end, which differs from what was listed if someone else wrote in between. */
    private static Optional<Marks> remove(KubeClient kube, Marks listed) {
        KubeRequest object = kube.object(listed.resource(), listed.name());
        Optional<Marks> marks = Optional.of(listed);
        for (int attempt = 1; marks.isPresent(); attempt++) {
            try {
                object.mergePatch(marks.get().removal());
                break;
            } catch (KubeException failure) {
                if (!(failure.isConflict() || failure.isNotFound()) || attempt == ATTEMPTS) {
                    throw failure;
                }
                marks = object.find().flatMap(fresh -> Marks.on(listed.resource(), fresh));
            }
        }
        return marks;
    }

    private void printJson(List<Marks> all) {
        ObjectNode json = KubeJson.object().put("removed", remove);
        ArrayNode objects = json.putArray("objects");
        for (Marks marks : all) {
            ObjectNode object =
                    objects.addObject().put("kind", marks.resource().kind()).put("name", marks.name());
            marks.taints().forEach(object.putArray("taints")::add);
            marks.labels().forEach(object.putArray("labels")::add);
        }
        output.printJson(json);
    }

    private void printText(List<Marks> all) {
        if (all.isEmpty()) {
            output.println("Nothing to prune: no Node or CNR has a taint or label of Trimtab's.");
            return;
        }
        var table = new Table("KIND", "NAME", "WHAT", "KEY");
        for (Marks marks : all) {
            marks.taints().forEach(taint -> table.row(marks.resource().kind(), marks.name(), "taint", taint));
            marks.labels().forEach(label -> table.row(marks.resource().kind(), marks.name(), "label", label));
        }
        table.print(output.out());
        String sum = Words.count(
                        all.stream().mapToInt(marks -> marks.taints().size()).sum(), "taint") + " and "
                + Words.count(
                        all.stream().mapToInt(marks -> marks.labels().size()).sum(), "label");
        output.println("");
        output.println((remove ? "Removed %s." : "Found %s. Nothing was changed; --yes removes them.").formatted(sum));
    }
}
