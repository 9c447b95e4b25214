package io.trimtab.e2e.sim;

import io.trimtab.common.model.Condition;
import io.trimtab.common.model.Container;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Resources;
import io.trimtab.common.model.Scheduling;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A pod, with what its kubelet does to it. */
final class ModelPod {
    private static final Scheduling ANYWHERE = new Scheduling(
            Map.of(),
            List.of(),
            List.of(new Scheduling.Toleration("", true, "", "")),
            List.of(),
            0,
            Map.of(),
            null,
            null);

    final App app;
    final String name;
    final String uid;
    final String node;
    final Map<String, String> annotations = new TreeMap<>();
    private final World world;
    private final Instant created;
    private Resources spec;
    private Resources actual;
    private Instant started;
    private Instant deleted;
    private Condition ready;
    private boolean booting = true;
    private boolean failing;

    ModelPod(World world, App app, String name, String node) {
        this.world = world;
        this.app = app;
        this.name = name;
        this.node = node;
        this.uid = world.nextUid();
        this.created = world.time.instant().truncatedTo(ChronoUnit.SECONDS);
        this.spec = app.size();
        if (app.reclaimed) {
            annotations.put("katalyst.kubewharf.io/qos_level", "reclaimed_cores");
        }
        publish();
        later(0.2, 3, () -> {
            started = world.time.instant();
            actual = spec;
            boot();
        });
    }

    boolean isTerminating() {
        return deleted != null;
    }

    boolean isReady() {
        return started != null && !booting && !failing && !isTerminating();
    }

    /** Ready, and not about to be restarted. */
    boolean serves() {
        return isReady() && !(app.restartsOnResize && !spec.equals(actual));
    }

    boolean runsAt(Resources size) {
        return isReady() && size.equals(spec) && size.equals(actual);
    }

    void fail(boolean failsItsProbe) {
        failing = failsItsProbe;
        publish();
    }

    void terminate() {
        if (deleted == null) {
            deleted = world.time.instant();
            publish();
            world.time.after(world.dice.seconds(0.5, 6), () -> {
                world.etcd.delete(pod());
                app.pods.remove(this);
                app.reconcile();
            });
            app.reconcile();
        }
    }

    void resize(Resources change) {
        var requests = new HashMap<>(spec.requests());
        requests.putAll(change.requests());
        spec = new Resources(requests, spec.limits());
        publish();
        later(0.2, 4, () -> {
            boolean restart = app.restartsOnResize && !spec.equals(actual);
            actual = spec;
            if (restart) {
                boot();
            }
        });
    }

    void publish() {
        if (started != null && (ready == null || ready.holds() != isReady())) {
            ready = new Condition(isReady(), world.time.instant(), null, null);
        }
        world.etcd.put(pod());
    }

    Pod pod() {
        var container = new Container(
                "app", spec, actual, app.restartsOnResize ? List.of(Resources.CPU) : List.of(), false, null);
        return new Pod(
                app.namespace,
                name,
                uid,
                Map.of("app", app.name),
                Map.copyOf(annotations),
                app.owner(),
                created,
                deleted,
                node,
                List.of(container),
                List.of(),
                ANYWHERE,
                started == null ? "Pending" : "Running",
                "Burstable",
                started,
                created,
                ready,
                null,
                null);
    }

    private void boot() {
        booting = true;
        later(0.5, 9, () -> booting = false);
    }

    private void later(double least, double most, Runnable change) {
        world.time.after(world.dice.seconds(least, most), () -> {
            if (deleted == null) {
                change.run();
                publish();
            }
        });
    }
}
