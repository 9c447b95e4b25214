package io.trimtab.watcher.mirror;

import io.trimtab.common.bus.Topic;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which feeds the watcher can vouch for, and from that, which kinds. */
final class SyncStates {
    /** A watch that has had nothing to say for this long has no backlog. */
    private static final Duration QUIET = Duration.ofMillis(500);

    private final Map<Feed, String> causes = new EnumMap<>(Feed.class);
    private final Map<Feed, Instant> catchingUp = new EnumMap<>(Feed.class);

    /** Custom kinds that have no known CRD, which is only as certain as the CRDs' own feed. */
    private final Set<Feed> absent = EnumSet.noneOf(Feed.class);

    /** Custom kinds whose CRD has come or changed, and whose objects are still to come. */
    private final Set<Feed> awaited = EnumSet.noneOf(Feed.class);

    SyncStates() {
        for (Feed feed : Feed.values()) {
            causes.put(feed, "the watcher has not listed %s objects yet".formatted(feed.apiKind()));
        }
        Stream.of(Feed.values()).filter(Feed::isCustom).forEach(absent::add);
    }

    void await(Feed feed) {
        listing(feed);
        awaited.add(feed);
    }

    void listing(Feed feed) {
        absent.remove(feed);
        catchingUp.remove(feed);
        // After a failure its cause says more, and stands until the feed is live again.
        causes.putIfAbsent(feed, "the watcher is listing %s objects".formatted(feed.apiKind()));
    }

    void catchingUp(Feed feed, Instant now) {
        causes.put(feed, "the watcher is catching up on %s objects".formatted(feed.apiKind()));
        catchingUp.put(feed, now);
    }

    void heard(Feed feed, InstantSource clock) {
        catchingUp.computeIfPresent(feed, (same, before) -> clock.instant());
    }

    /** Says whether any feed has caught up. */
    boolean settle(Instant now) {
        List<Feed> quiet = catchingUp.entrySet().stream()
                .filter(entry -> !entry.getValue().plus(QUIET).isAfter(now))
                .map(Map.Entry::getKey)
                .toList();
        quiet.forEach(this::live);
        return !quiet.isEmpty();
    }

    void live(Feed feed) {
        forget(feed);
        causes.remove(feed);
    }

    void absent(Feed feed) {
        live(feed);
        absent.add(feed);
    }

    /** Ends the wait for its objects too, so that one kind's trouble does not hold those who need only other APIs. */
    void broken(Feed feed, String cause) {
        forget(feed);
        causes.put(feed, cause);
    }

    @Nullable
    String causeOf(Feed feed) {
        String own = causes.get(feed);
        if (absent.contains(feed)) {
            return causes.getOrDefault(Feed.CRDS, own);
        }
        if (feed == Feed.CRDS && own == null && !awaited.isEmpty()) {
            return causes.get(awaited.iterator().next());
        }
        return own;
    }

    /** By the kind's name. */
    Map<String, String> unsynced(Topic topic) {
        var unsynced = new TreeMap<String, String>();
        for (Feed feed : Feed.values()) {
            String cause = causeOf(feed);
            if (cause != null && feed.topics().contains(topic)) {
                unsynced.putIfAbsent(feed.kind().name(), cause);
            }
        }
        return unsynced;
    }

    private void forget(Feed feed) {
        catchingUp.remove(feed);
        absent.remove(feed);
        awaited.remove(feed);
    }
}
