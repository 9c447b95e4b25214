package io.trimtab.e2e.sim;

import io.trimtab.common.model.Pause;
import io.trimtab.common.model.Taint;
import java.time.Duration;

/** What happens in the cluster. A script is played with faults and without. */
final class Script {
    /** By then everything in it has happened. */
    static final Duration LENGTH = Duration.ofSeconds(170);

    private final World world;
    private final Dice dice;

    Script(World world, Dice dice) {
        this.world = world;
        this.dice = dice;
    }

    void schedule() {
        outages(world.cnrAgent);
        outages(world.nodeAgent);
        world.sized.forEach(this::rollouts);
        for (int i = 0; i < 3; i++) {
            othersWrite(dice.oneOf(World.NODES), "theirs-" + i);
            String node = dice.oneOf(World.NODES);
            at(
                    dice.seconds(10, 150),
                    node + " switches SMT",
                    () -> world.threadsPerCore.compute(node, (same, threads) -> 3 - threads));
        }
        if (dice.chance(0.25)) {
            var pause = new Pause("an incident", null);
            Duration from = dice.seconds(15, 120);
            at(from, "pause", () -> world.etcd.put(pause));
            at(from.plus(dice.seconds(5, 40)), "resume", () -> world.etcd.delete(pause));
        }
    }

    /** Either up to two nodes ail, which keeps the breakers closed, or the agent fails everywhere for longer than its grace period. */
    private void outages(App agent) {
        if (dice.chance(0.15)) {
            Duration from = dice.seconds(15, 60);
            World.NODES.forEach(node -> outage(agent, node, from, Duration.ofSeconds(100)));
            return;
        }
        int first = dice.between(0, World.NODES.size() - 1);
        for (int i = dice.between(0, 1); i < 2; i++) {
            String node = World.NODES.get((first + i) % World.NODES.size());
            world.ailing.add(node);
            outage(agent, node, dice.seconds(15, 60), dice.chance(0.5) ? null : dice.seconds(10, 100));
        }
    }

    private void outage(App agent, String node, Duration from, Duration length) {
        at(from, agent.name + " fails on " + node, () -> agent.podOn(node).fail(true));
        if (length != null) {
            at(
                    from.plus(length),
                    agent.name + " recovers on " + node,
                    () -> agent.podOn(node).fail(false));
        }
    }

    private void rollouts(App app) {
        for (int i = dice.between(1, 2); i > 0; i--) {
            long cpu = 100L * (1 + i);
            Duration when = dice.seconds(15, 110);
            at(when, app.name + " is recommended " + cpu + "m", () -> app.recommend(cpu));
            int which = dice.between(0, 1);
            Duration length = dice.seconds(5, 25);
            at(when.plus(dice.seconds(0, 15)), "a pod of " + app.name + " fails its probe", () -> {
                ModelPod pod = app.pods.get(which);
                app.mishaps++;
                pod.fail(true);
                world.time.after(length, () -> {
                    if (!pod.isTerminating()) {
                        pod.fail(false);
                    }
                });
            });
        }
        if (dice.chance(0.3)) {
            at(dice.seconds(15, 120), app.name + " grows", () -> app.scale(app.replicas + 2));
        }
    }

    private void othersWrite(String node, String key) {
        at(
                dice.seconds(5, 150),
                "someone labels and taints " + node,
                () -> world.editNode(
                        node,
                        labels -> labels.put(key, "kept"),
                        taints -> taints.add(new Taint(key, null, "PreferNoSchedule", null))));
    }

    private void at(Duration when, String event, Runnable work) {
        world.time.after(when, () -> {
            world.time.note(event);
            work.run();
        });
    }
}
