package io.trimtab.labeller;

import io.trimtab.common.action.Command;
import io.trimtab.common.model.Node;
import io.trimtab.common.rules.LabelFamily;
import io.trimtab.common.rules.OwnedLabels;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The labels that a Node should have, in the families that are known. A family that is never named stays untouched. */
final class WantedLabels {
    private final Set<LabelFamily> known = EnumSet.noneOf(LabelFamily.class);
    private final Set<LabelFamily> partial = EnumSet.noneOf(LabelFamily.class);
    private final Map<String, String> labels = new TreeMap<>();
    private final Set<String> untouched = new HashSet<>();
    private final SortedSet<String> invalid = new TreeSet<>();
    private boolean dropsRetiredAnnotations;

    /** These families are known: whatever else the Node has in them goes. */
    void know(LabelFamily... families) {
        known.addAll(List.of(families));
    }

    /** A family of one label, which is {@code "true"} or absent. */
    void flag(LabelFamily family, boolean present) {
        each(family, present ? Stream.of("") : Stream.empty());
    }

    /** A family with a {@code "true"} label for each name. */
    void each(LabelFamily family, Stream<String> names) {
        know(family);
        names.forEach(name -> put(family, name, "true"));
    }

    void put(LabelFamily family, String name, String value) {
        know(family);
        String key = family.stem() + name;
        if (OwnedLabels.isValid(key, value)) {
            labels.put(key, value);
        } else {
            invalid.add(key + "=" + value);
            leave(family, name);
        }
    }

    /** One label that is not known, though its family is. */
    void leave(LabelFamily family, String name) {
        untouched.add(family.stem() + name);
    }

    /** A family of which some labels may be missing from the facts: it gains labels, and loses none. */
    void knowInPart(LabelFamily family) {
        partial.add(family);
    }

    void dropRetiredKeys() {
        know(LabelFamily.RETIRED_CPU_FEATURE, LabelFamily.RETIRED_CPU_MODEL, LabelFamily.RETIRED_HYPERV);
        dropsRetiredAnnotations = true;
    }

    /** What was left out because the API server would refuse it, as {@code key=value}. */
    List<String> invalid() {
        return List.copyOf(invalid);
    }

    /** Empty if the Node already matches. */
    Optional<Command.LabelNode> changeTo(Node node) {
        var set = new TreeMap<>(labels);
        set.entrySet().removeIf(label -> label.getValue().equals(node.labels().get(label.getKey())));
        List<String> remove =
                node.labels().keySet().stream().filter(this::isSurplus).sorted().toList();
        List<String> annotations = node.annotations().keySet().stream()
                .filter(key -> dropsRetiredAnnotations && OwnedLabels.ownsAnnotation(key))
                .sorted()
                .toList();
        boolean matches = set.isEmpty() && remove.isEmpty() && annotations.isEmpty();
        return matches ? Optional.empty() : Optional.of(new Command.LabelNode(set, remove, annotations));
    }

    private boolean isSurplus(String key) {
        return !labels.containsKey(key)
                && !untouched.contains(key)
                && LabelFamily.of(key)
                        .filter(family -> known.contains(family) && !partial.contains(family))
                        .isPresent();
    }
}
