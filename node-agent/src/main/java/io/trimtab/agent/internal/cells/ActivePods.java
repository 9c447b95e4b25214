package io.trimtab.agent.internal.cells;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Tells which entries of the state files belong to active pods. The kubelet leaves an ended pod's CPUs in its file for up to
 * ten seconds and its memory until the next admission, though neither stands in a new pod's way.
 *
 * <p>The files know pods by UID and the socket by name, so an entry is matched to a pod whose containers hold the same.
 */
final class ActivePods {
    private final Map<String, String> namesByUid = new HashMap<>();
    private final Set<String> onceMatched = new HashSet<>();
    private @Nullable Set<String> foundAtStart;

    /** What the active pods hold, init containers included, and the UIDs of those that the files name. */
    record Held(List<Holdings> containers, List<String> uids) {}

    /** A kubelet that has restarted may not list its active pods yet. A pod that was seen to end stays ended. */
    void reconnected() {
        onceMatched.removeAll(namesByUid.keySet());
        namesByUid.clear();
        foundAtStart = null;
    }

    /**
     * Takes in one reading.
     *
     * @param listed the socket's pods, by name
     * @param stored the files' pods, by UID
     */
    Held held(Map<String, Map<String, Holdings>> listed, Map<String, Map<String, Holdings>> stored) {
        Set<String> inherited = foundAtStart == null ? Set.copyOf(stored.keySet()) : foundAtStart;
        foundAtStart = inherited;
        match(listed, stored);
        var containers = new ArrayList<Holdings>();
        var uids = new TreeSet<String>();
        listed.values().forEach(pod -> containers.addAll(pod.values()));
        stored.forEach((uid, entries) -> {
            Map<String, Holdings> pod = namesByUid.containsKey(uid) ? listed.get(namesByUid.get(uid)) : null;
            boolean hasMemory =
                    entries.values().stream().anyMatch(entry -> !entry.memory().isEmpty());
            if (pod != null) {
                uids.add(uid);
                entries.entrySet().stream()
                        .filter(entry -> !pod.containsKey(entry.getKey()))
                        .forEach(init -> containers.add(init.getValue()));
            } else if (!onceMatched.contains(uid) && (!hasMemory || inherited.contains(uid))) {
                // Only its init containers have CPUs, or a kubelet that has just started does not list it yet.
                entries.values().forEach(entry -> containers.add(new Holdings(entry.cpus(), Set.of(), Map.of())));
                if (!hasMemory) {
                    uids.add(uid);
                }
            }
        });
        return new Held(containers, List.copyOf(uids));
    }

    private void match(Map<String, Map<String, Holdings>> listed, Map<String, Map<String, Holdings>> stored) {
        onceMatched.retainAll(stored.keySet());
        namesByUid.entrySet().removeIf(pair -> !agree(listed.get(pair.getValue()), stored.get(pair.getKey())));
        // Replicas may hold the same, and then a newcomer is likelier to be the active one.
        for (String uid : stored.keySet().stream()
                .sorted(Comparator.comparing(onceMatched::contains))
                .toList()) {
            listed.keySet().stream()
                    .filter(name -> !namesByUid.containsKey(uid)
                            && agree(listed.get(name), stored.get(uid))
                            && !namesByUid.containsValue(name))
                    .findFirst()
                    .ifPresent(name -> namesByUid.put(uid, name));
        }
        onceMatched.addAll(namesByUid.keySet());
    }

    private static boolean agree(@Nullable Map<String, Holdings> listed, @Nullable Map<String, Holdings> stored) {
        return listed != null
                && stored != null
                && listed.values().stream().anyMatch(Holdings::hasCpusOrMemory)
                && listed.entrySet().stream()
                        .allMatch(container -> container
                                .getValue()
                                .agreesWith(stored.getOrDefault(container.getKey(), Holdings.NONE)));
    }
}
