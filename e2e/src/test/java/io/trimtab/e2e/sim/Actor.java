package io.trimtab.e2e.sim;

import java.time.Duration;
import java.time.Instant;

/** A process, which can be killed and stopped. Whatever it holds in memory is made in {@link #boot}. */
abstract class Actor {
    /** Unwinds a process that is killed in the middle of its work. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1L;

        Killed() {
            super("killed", null, false, false);
        }
    }

    final String name;
    final Simulation sim;
    private boolean alive;
    private boolean busy;
    private Instant idleUntil = Timeline.START;
    private Instant lastHeard = Timeline.START;
    private int layout;

    Actor(Simulation sim, String name) {
        this.sim = sim;
        this.name = name;
    }

    abstract void boot();

    abstract void work();

    /** Drops what was built from the topics as they were. */
    void reconnect() {
        boot();
    }

    final void turn() {
        if (busy || sim.time.isBefore(idleUntil)) {
            return;
        }
        busy = true;
        try {
            if (!alive) {
                alive = true;
                layout = sim.broker.layout();
                boot();
            } else if (layout != sim.broker.layout()) {
                layout = sim.broker.layout();
                reconnect();
            }
            lastHeard = sim.time.instant();
            work();
        } catch (Killed killed) {
            kill(sim.dice.seconds(1, 20));
        } finally {
            busy = false;
        }
    }

    /** Whether it is in the middle of its work, which others see only while it is stopped there. */
    final boolean isBusy() {
        return busy;
    }

    final void kill(Duration downtime) {
        sim.time.note(name + " is killed");
        alive = false;
        idleUntil = sim.time.instant().plus(downtime);
    }

    final boolean heardSince(Instant time) {
        return !lastHeard.isBefore(time);
    }

    /** A place at which the process may be killed, or stopped while the world goes on. */
    final void hazard(String where, double risk) {
        if (sim.faults.strikes(risk)) {
            sim.time.note(name + " is interrupted " + where);
            if (sim.isSomeoneStopped() || sim.dice.chance(0.4)) {
                throw new Killed();
            }
            sim.runWithout(sim.dice.seconds(2, 55));
            sim.time.note(name + " wakes up");
        }
    }
}
