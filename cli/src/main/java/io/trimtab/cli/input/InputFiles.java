package io.trimtab.cli.input;

import io.trimtab.common.BadInputException;
import io.trimtab.common.project.Projector;
import io.trimtab.common.view.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code -f} names, as a view of a cluster. */
public final class InputFiles {
    private static final String STANDARD_INPUT = "stdin";
    private static final Pattern MANIFEST_NAME = Pattern.compile("(?is).*\\.(yaml|yml|json)");

    private InputFiles() {}

    /**
     * Reads them all, in order.
     *
     * @param inputs files, folders, and {@code -} for standard input
     * @param warnings told only once everything has been read, so that a failure is the only message
     * @throws BadInputException for anything but Kubernetes objects, and for none at all
     */
    public static Store read(
            List<Path> inputs, InputStream standardInput, Projector projector, Consumer<String> warnings) {
        var inventory = new Inventory(projector);
        for (Path input : inputs) {
            if (input.toString().equals("-")) {
                DocumentReader.read(STANDARD_INPUT, standardInput, new ObjectFinder(STANDARD_INPUT, inventory::add));
            } else {
                filesOf(input)
                        .forEach(file -> DocumentReader.read(file, new ObjectFinder(file.toString(), inventory::add)));
            }
        }
        if (inventory.isEmpty()) {
            String names = inputs.stream()
                    .map(Path::toString)
                    .map(name -> name.equals("-") ? STANDARD_INPUT : name)
                    .collect(Collectors.joining(", "));
            throw new BadInputException(
                    names
                            + ": no Kubernetes object found; give -f what `kubectl get -o yaml` prints, or a folder of .yaml, .yml or .json files");
        }
        return inventory.finish(warnings);
    }

    /** In the order of their paths, so that "the later wins" means the same everywhere. */
    private static List<Path> filesOf(Path input) {
        if (input.toString().isEmpty()) {
            throw new BadInputException("-f was given an empty name; name a file, a folder, or - for standard input");
        }
        if (!Files.isDirectory(input)) {
            return List.of(input);
        }
        try (Stream<Path> all = Files.walk(input, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(file -> isManifest(input.relativize(file)) && !Files.isDirectory(file))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException failure) {
            throw DocumentReader.unreadable(input.toString(), failure);
        }
    }

    /** Hidden names are tools' own: {@code .github}, a mounted volume's {@code ..data}, an archive's {@code ._pod.yaml}. */
    private static boolean isManifest(Path relative) {
        for (Path name : relative) {
            if (name.toString().startsWith(".")) {
                return false;
            }
        }
        return MANIFEST_NAME.matcher(relative.toString()).matches();
    }
}
