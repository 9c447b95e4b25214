package io.trimtab.updater;

import io.trimtab.common.model.Pod;
import java.util.List;

/**
 * Something that one pod should get.
 *
 * @param endsBoosts the annotations of the startup boosts that it ends; empty for an ordinary update
 */
record Update(Group group, NewSize size, Need need, List<String> endsBoosts) {

    Pod pod() {
        return size.pod();
    }

    boolean isOrdinary() {
        return endsBoosts.isEmpty();
    }

    /** The same, with the reason why it takes an eviction. */
    Update because(String why) {
        return new Update(
                group,
                size,
                new Need(need.reason(), need.message() + "; " + why, need.grows(), need.difference()),
                endsBoosts);
    }
}
