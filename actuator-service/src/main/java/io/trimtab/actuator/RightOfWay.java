package io.trimtab.actuator;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Keeps a relabelling from crowding a disruption's requests out of a busy API server. It is fair, so labels go on between
 * one disruption and the next.
 */
final class RightOfWay {
    private final ReentrantLock road = new ReentrantLock(true);

    <T> T take(Supplier<T> urgent) {
        road.lock();
        try {
            return urgent.get();
        } finally {
            road.unlock();
        }
    }

    /** Returns once the urgent work that is under way, if any, is done. */
    void giveWay() {
        take(() -> true);
    }
}
