package io.trimtab.e2e.sim;

import io.trimtab.common.model.Kind;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Stored;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The cluster's objects, with every version that each has had. */
final class Etcd {
    /** One change. For a deletion it holds the object as it last was. */
    record Version(int number, Instant at, Stored object, boolean deleted) {}

    private final Timeline time;
    private final List<Version> changes = new ArrayList<>();
    private final Map<Kind<?>, SortedMap<String, List<Version>>> histories = new HashMap<>();

    Etcd(Timeline time) {
        this.time = time;
    }

    void put(Stored object) {
        if (!object.equals(get(Kinds.of(object), object.id()))) {
            record(object, false);
        }
    }

    void delete(Stored object) {
        record(object, true);
    }

    <T extends Stored> T get(Kind<T> kind, String id) {
        List<Version> history = ofKind(kind).get(id);
        return history == null || last(history).deleted()
                ? null
                : kind.type().cast(last(history).object());
    }

    <T extends Stored> List<T> all(Kind<T> kind) {
        return histories(kind).stream()
                .map(Etcd::last)
                .filter(version -> !version.deleted())
                .map(version -> kind.type().cast(version.object()))
                .toList();
    }

    String version(Stored object) {
        return Integer.toString(last(ofKind(Kinds.of(object)).get(object.id())).number());
    }

    Collection<List<Version>> histories(Kind<?> kind) {
        return ofKind(kind).values();
    }

    List<Version> changes() {
        return changes;
    }

    private void record(Stored object, boolean deleted) {
        var version = new Version(changes.size(), time.instant(), object, deleted);
        changes.add(version);
        ofKind(Kinds.of(object))
                .computeIfAbsent(object.id(), first -> new ArrayList<>())
                .add(version);
    }

    private SortedMap<String, List<Version>> ofKind(Kind<?> kind) {
        return histories.computeIfAbsent(kind, first -> new TreeMap<>());
    }

    private static Version last(List<Version> history) {
        return history.get(history.size() - 1);
    }
}
