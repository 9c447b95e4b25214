package io.trimtab.e2e.fault;

import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.Watch;
import io.trimtab.local.kubelet.Follower;
import io.trimtab.local.manifest.PodView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** Follows every change that the API server makes, and notes each one that breaks a promise. */
final class Witness implements AutoCloseable {
    private final List<String> violations = new CopyOnWriteArrayList<>();
    private final List<Follower> followers = new ArrayList<>();
    private final KubeClient kube;

    Witness(KubeClient kube) {
        this.kube = kube;
    }

    void neverFewerReady(String namespace, String app, int fewest) {
        var ready = new HashSet<String>();
        BiConsumer<Boolean, ObjectNode> note = (exists, json) -> {
            var pod = new PodView(json);
            if (exists && pod.isReady()) {
                ready.add(pod.uid());
            } else {
                ready.remove(pod.uid());
            }
        };
        Runnable judge = () -> {
            if (ready.size() < fewest) {
                violations.add("%s: %s/%s had %d ready pods, and needs %d"
                        .formatted(Instant.now(), namespace, app, ready.size(), fewest));
            }
        };
        follow(new Follower(
                kube.in(ApiResource.PODS, namespace).labelSelector("app=" + app),
                pods -> {
                    ready.clear();
                    pods.forEach(pod -> note.accept(true, pod));
                    judge.run();
                },
                (event, pod) -> {
                    note.accept(event != Watch.Event.DELETED, pod);
                    judge.run();
                }));
    }

    /** Every version of every object of that kind must be sound. */
    void always(ApiResource resource, String otherwise, Predicate<ObjectNode> sound) {
        Consumer<ObjectNode> judge = object -> {
            if (!sound.test(object)) {
                violations.add("%s: %s %s"
                        .formatted(Instant.now(), object.at("/metadata/name").asString(), otherwise));
            }
        };
        follow(new Follower(
                kube.all(resource), objects -> objects.forEach(judge), (event, object) -> judge.accept(object)));
    }

    List<String> violations() {
        return List.copyOf(violations);
    }

    @Override
    public void close() {
        followers.forEach(Follower::close);
    }

    private void follow(Follower follower) {
        followers.add(follower);
        follower.start("witness");
    }
}
