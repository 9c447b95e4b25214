package io.trimtab.cli.frame;

import static java.util.Objects.requireNonNull;

import io.trimtab.cli.input.InputFiles;
import io.trimtab.common.BadInputException;
import io.trimtab.common.Text;
import io.trimtab.common.model.Kind;
import io.trimtab.common.project.Projector;
import io.trimtab.common.settings.Safety;
import io.trimtab.common.settings.Settings;
import io.trimtab.common.view.View;
import io.trimtab.kube.KubeClient;
import io.trimtab.watcher.ClusterReader;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where a command that decides once gets its cluster and its clock. */
public final class SnapshotOptions {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE|DIR|-",
            order = 10,
            description = "Kubernetes objects as YAML or JSON, in place of a cluster. Repeatable.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private KubeOptions kube = new KubeOptions();

    @Option(
            names = "--now",
            paramLabel = "RFC3339",
            order = 30,
            description = "Decide as of this time, such as 2026-01-15T12:00:00Z.")
    private @Nullable String now;

    /** Call it before {@link #read}, which may be slow, so that the snapshot is not older than the clock. */
    public Instant now() {
        try {
            return now == null ? Instant.now() : OffsetDateTime.parse(now).toInstant();
        } catch (DateTimeParseException invalid) {
            throw new BadInputException(
                    "--now: \"%s\" is not an RFC 3339 time such as 2026-01-15T12:00:00Z.".formatted(now), invalid);
        }
    }

    /** The input, with all of those kinds. Warnings go to standard error, once all of it has been read. */
    public View read(Settings settings, List<Kind<?>> needed) {
        ClusterReader.Reading reading = readWhatIsAllowed(settings);
        for (Kind<?> kind : needed) {
            String cause = reading.unread().get(kind);
            if (cause != null) {
                throw new BadInputException(cause);
            }
        }
        return reading.store();
    }

    /** For a command that can go on without the kinds that the user may not list. */
    public ClusterReader.Reading readWhatIsAllowed(Settings settings) {
        if (files.isEmpty()) {
            try (KubeClient client = kube.connect(settings)) {
                return ClusterReader.read(client, settings);
            }
        }
        if (kube.namesCluster()) {
            throw new BadInputException("Give either -f or a cluster (--kubeconfig, --context), not both.");
        }
        CommandSpec root = requireNonNull(command).root();
        var projector = new Projector(Catalog.annotations(settings), settings.get(Safety.NAMESPACE));
        Consumer<String> warnings = warning -> root.commandLine().getErr().println(Text.printable(warning));
        return new ClusterReader.Reading(InputFiles.read(files, StandardInput.of(root), projector, warnings), Map.of());
    }
}
