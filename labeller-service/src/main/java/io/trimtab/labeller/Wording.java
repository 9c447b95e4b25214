package io.trimtab.labeller;

import io.trimtab.common.action.Command;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The labeller's sentences. */
final class Wording {
    private static final int KEYS_NAMED = 3;
    private static final int INVALID_NAMED = 20;
    private static final int LONGEST_KEY = 320;

    private Wording() {}

    /** As in {@code set 2 labels (a, b), remove 1 label (c)}. */
    static String change(Command.LabelNode change) {
        return Stream.of(
                        part("set", "label", change.set().keySet()),
                        part("remove", "label", change.remove()),
                        part("remove", "annotation", change.removeAnnotations()))
                .flatMap(Optional::stream)
                .collect(Collectors.joining(", "));
    }

    static String invalid(List<String> labels) {
        return "left out %s that Kubernetes would refuse: %s"
                .formatted(count(labels.size(), "label"), first(INVALID_NAMED, labels));
    }

    private static Optional<String> part(String verb, String noun, Collection<String> keys) {
        return keys.isEmpty()
                ? Optional.empty()
                : Optional.of("%s %s (%s)".formatted(verb, count(keys.size(), noun), first(KEYS_NAMED, keys)));
    }

    private static String count(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private static String first(int most, Collection<String> keys) {
        String named = keys.stream()
                .limit(most)
                .map(key -> key.substring(0, Math.min(key.length(), LONGEST_KEY)))
                .collect(Collectors.joining(", "));
        return keys.size() <= most ? named : "%s and %d more".formatted(named, keys.size() - most);
    }
}
