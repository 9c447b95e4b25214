package io.trimtab.e2e.sim;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** The clock, what is due on it, and the story so far. */
final class Timeline implements InstantSource {
    static final Instant START = Instant.parse("2026-03-01T12:00:00Z");

    private record Task(Instant at, long number, Runnable work) {}

    private final PriorityQueue<Task> tasks =
            new PriorityQueue<>(Comparator.comparing(Task::at).thenComparingLong(Task::number));
    private final List<String> story = new ArrayList<>();
    private Instant now = START;
    private long scheduled;

    @Override
    public Instant instant() {
        return now;
    }

    void after(Duration delay, Runnable work) {
        tasks.add(new Task(now.plus(delay), scheduled++, work));
    }

    void advance(Duration time) {
        Instant end = now.plus(time);
        while (!tasks.isEmpty() && !tasks.peek().at().isAfter(end)) {
            Task task = tasks.remove();
            now = task.at();
            task.work().run();
        }
        now = end;
    }

    boolean isBefore(Instant time) {
        return now.isBefore(time);
    }

    void note(String event) {
        story.add(Duration.between(START, now).toMillis() + " ms: " + event);
    }

    List<String> story() {
        return story;
    }
}
