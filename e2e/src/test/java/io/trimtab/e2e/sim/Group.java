package io.trimtab.e2e.sim;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A consumer group. A member that has gone silent loses its partitions without being told. */
final class Group {
    private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(6);

    private final Timeline time;
    private final List<Actor> members = new ArrayList<>();
    private int generation;

    Group(Timeline time) {
        this.time = time;
    }

    void join(Actor member) {
        members.remove(member);
        members.add(member);
        generation++;
    }

    void rebalance() {
        Collections.rotate(members, 1);
        generation++;
    }

    /** The present generation, as a member that polls learns it. */
    int poll(Actor member) {
        Instant oldest = time.instant().minus(SESSION_TIMEOUT);
        if (members.removeIf(other -> !other.heardSince(oldest))) {
            generation++;
        }
        if (!members.contains(member)) {
            join(member);
        }
        return generation;
    }

    Set<Integer> share(Actor member, int partitions) {
        return IntStream.range(0, partitions)
                .filter(partition -> members.get(partition % members.size()).equals(member))
                .boxed()
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
