package io.trimtab.cli.demo;

import io.trimtab.common.action.Outcome;
import io.trimtab.common.action.Verdict;
import io.trimtab.common.bus.Codec;
import io.trimtab.common.bus.Delivery;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.bus.UnreadableException;
import io.trimtab.common.kafka.Bus;
import io.trimtab.common.kafka.KafkaFeed;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The actuator's audit trail, from the moment the story began. */
final class Outcomes implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(20);

    private final KafkaFeed feed;
    private final List<Outcome> untold = new ArrayList<>();

    Outcomes(Bus bus) {
        feed = new KafkaFeed(bus.settings(), bus.admin(), "demo");
        feed.open(
                Set.copyOf(Topic.OUTCOMES.partitions(bus.layout().orElseThrow().shards())), Instant.now());
    }

    /** Takes the applied ones that match, oldest first, if at least that many have come. */
    List<Outcome> takeApplied(int count, Predicate<Outcome> wanted) {
        read();
        List<Outcome> found = untold.stream()
                .filter(outcome -> outcome.verdict().result() == Verdict.Result.APPLIED && wanted.test(outcome))
                .sorted(Comparator.comparing(outcome -> outcome.verdict().at()))
                .toList();
        if (found.size() < count) {
            return List.of();
        }
        untold.removeAll(found);
        return found;
    }

    /** Those that were not applied, which may say why a step came to nothing. */
    List<Outcome> setbacks() {
        read();
        return untold.stream()
                .filter(outcome -> outcome.verdict().result() != Verdict.Result.APPLIED)
                .toList();
    }

    @Override
    public void close() {
        feed.close();
    }

    private void read() {
        for (Delivery delivery : feed.poll(POLL)) {
            byte[] value = delivery.value();
            try {
                if (value != null) {
                    untold.add(Codec.decode(Outcome.KIND, value));
                }
            } catch (UnreadableException e) {
                throw new StoryFailed("an outcome cannot be read: " + e.getMessage());
            }
        }
    }
}
