package io.trimtab.cli.control;

import io.trimtab.cli.frame.OutputOptions;
import io.trimtab.common.BadInputException;
import io.trimtab.common.model.Pause;
import io.trimtab.common.project.Field;
import io.trimtab.common.project.Metadata;
import io.trimtab.common.settings.Values;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeException;
import io.trimtab.kube.KubeJson;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "pause",
        description = "Stops evictions, resizes, taints and labels until `resume`. Untainting and placement go on.")
public final class PauseCommand implements Runnable {
    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            required = true,
            order = 10,
            description = "Why; shown with everything that is held back.")
    private String reason = "";

    @Option(
            names = "--for",
            paramLabel = "DURATION",
            order = 11,
            description = "End by itself after this long, such as 30m or 2h.")
    private @Nullable String duration;

    @Mixin
    private PauseOptions where = new PauseOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Override
    public void run() {
        if (reason.isBlank()) {
            throw new BadInputException("--reason is empty. Say why, for whoever finds Trimtab paused.");
        }
        var pause = new Pause(reason, duration == null ? null : endAfter(duration));
        String namespace = where.namespace();
        try (KubeClient kube = where.connect()) {
            write(kube, namespace, pause);
            warnUnlessWatched(kube, namespace);
        }
        if (output.isJson()) {
            output.printJson(KubeJson.object()
                    .put("paused", true)
                    .put("namespace", namespace)
                    .setAll(data(pause)));
        } else {
            output.println("%s (ConfigMap %s/%s)".formatted(pause.describe(), namespace, Pause.NAME));
        }
    }

    /** Rounded up to a whole second. */
    private static Instant endAfter(String duration) {
        try {
            return Instant.now()
                    .plus(Values.positiveDuration(duration))
                    .plusMillis(999)
                    .truncatedTo(ChronoUnit.SECONDS);
        } catch (IllegalArgumentException invalid) {
            throw new BadInputException("--for: " + invalid.getMessage(), invalid);
        }
    }

    private static void write(KubeClient kube, String namespace, Pause pause) {
        ObjectNode configMap = KubeJson.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        configMap.putObject("metadata").put("name", Pause.NAME);
        ObjectNode data = data(pause);
        configMap.set("data", data);
        try {
            kube.in(ApiResource.CONFIG_MAPS, namespace).create(configMap);
        } catch (KubeException failure) {
            if (failure.isNotFound()) {
                throw new BadInputException(
                        "There is no namespace %s. Name the one that Trimtab runs in with --namespace."
                                .formatted(namespace),
                        failure);
            }
            if (!failure.isConflict()) {
                throw failure;
            }
            // A null takes away the end of the earlier pause.
            data.putIfAbsent("until", data.nullNode());
            kube.object(ApiResource.CONFIG_MAPS, namespace, Pause.NAME).mergePatch(configMap);
        }
    }

    private static ObjectNode data(Pause pause) {
        ObjectNode data = KubeJson.object().put("reason", pause.reason());
        return pause.until() == null ? data : data.put("until", pause.until().toString());
    }

    /** A pause in the wrong namespace stops nothing, and the operator must not believe otherwise. */
    private void warnUnlessWatched(KubeClient kube, String namespace) {
        try {
            if (kube.in(ApiResource.LEASES, namespace).list().stream()
                    .noneMatch(lease -> Metadata.name(Field.root(lease)).startsWith("trimtab"))) {
                output.err()
                        .println(
                                "warning: no Trimtab has run in namespace %s. If yours runs in another, it is NOT paused: repeat this with --namespace."
                                        .formatted(namespace));
            }
        } catch (KubeException unknown) {
            output.err()
                    .println("warning: could not check that Trimtab runs in namespace %s; a pause counts only there."
                            .formatted(namespace));
        }
    }
}
