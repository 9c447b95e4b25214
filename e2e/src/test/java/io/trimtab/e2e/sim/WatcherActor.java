package io.trimtab.e2e.sim;

import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.RecordKey;
import io.trimtab.common.bus.Routing;
import io.trimtab.common.model.Source;
import io.trimtab.common.model.Stored;
import io.trimtab.common.project.KeptAnnotations;
import io.trimtab.testing.MemoryBus;
import io.trimtab.watcher.mirror.Feed;
import io.trimtab.watcher.mirror.Mirror;
import io.trimtab.watcher.mirror.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The real mirror, fed from the model. A deposed watcher is fenced by Kafka, so one that is stopped counts as killed. */
final class WatcherActor extends Actor {
    /** A connection that has silently stalled is noticed within this time. */
    static final Duration LONGEST_UNNOTICED_STALL = Duration.ofSeconds(9);

    private static final Duration MARKER_INTERVAL = Duration.ofSeconds(8);
    private static final Source SOURCE =
            new Source("cluster", new KeptAnnotations(List.of()).keys(), "kube-system/vpa-admission-controller");

    private Mirror mirror;
    private boolean listed;
    private int seen;
    private int truncations;
    private Instant nextMarkers;
    private Instant stalledUntil = Timeline.START;

    WatcherActor(Simulation sim) {
        super(sim, "watcher");
    }

    void stall(Duration length) {
        if (!sim.time.isBefore(stalledUntil.plusSeconds(2))) {
            stalledUntil = sim.time.instant().plus(length);
        }
    }

    @Override
    void boot() {
        MemoryBus bus = sim.broker.bus();
        mirror = new Mirror(bus.shards(), sim.time);
        mirror.partitions().forEach(partition -> bus.log(partition).values().forEach(mirror::restore));
        mirror.restored();
        listed = false;
        truncations = sim.broker.truncations();
        nextMarkers = sim.time.instant().plus(MARKER_INTERVAL);
    }

    @Override
    void work() {
        if (!sim.time.isBefore(nextMarkers)) {
            nextMarkers = sim.time.instant().plus(MARKER_INTERVAL);
            mirror.mark();
            if (truncations != sim.broker.truncations()) {
                publish();
                boot();
            }
        }
        if (sim.faults.isApiDown()) {
            mirror.stop("the API server does not answer");
            listed = false;
        } else if (!listed) {
            list();
        } else if (!sim.time.isBefore(stalledUntil)) {
            follow();
        }
        publish();
    }

    private void list() {
        for (Feed feed : Feed.values()) {
            mirror.listing(feed);
            for (Stored object : feed == Feed.SOURCE ? List.of(SOURCE) : sim.world.etcd.all(feed.kind())) {
                if (feedOf(object) == feed) {
                    mirror.put(feed, Sighting.of(object).records());
                }
            }
            mirror.listed(feed);
        }
        Stream.of(Feed.values()).forEach(mirror::live);
        seen = sim.world.etcd.changes().size();
        listed = true;
    }

    private void follow() {
        List<Etcd.Version> changes = sim.world.etcd.changes();
        for (; seen < changes.size(); seen++) {
            Etcd.Version change = changes.get(seen);
            Sighting sighting = Sighting.of(change.object());
            mirror.put(feedOf(change.object()), change.deleted() ? sighting.tombstones() : sighting.records());
        }
    }

    private void publish() {
        var writes = mirror.drain();
        int fatal = writes.size() > 1 && sim.faults.strikes(0.01) ? sim.dice.between(0, writes.size() - 1) : -1;
        for (int i = 0; i < writes.size(); i++) {
            if (i == fatal) {
                throw new Killed();
            }
            Message message = writes.get(i).message();
            sim.broker
                    .bus()
                    .append(writes.get(i).partition(), message.key().text(), message.value(), sim.time.instant());
        }
    }

    private static Feed feedOf(Stored object) {
        RecordKey key = Routing.of(object).get(0).key();
        return Stream.of(Feed.values())
                .filter(feed -> feed.owns(key))
                .findFirst()
                .orElseThrow();
    }
}
