package io.trimtab.local.kubelet;

import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeException;
import io.trimtab.kube.KubeJson;
import io.trimtab.kube.KubeRequest;
import io.trimtab.local.kubelet.Machine.Verdict;
import io.trimtab.local.manifest.PodView;
import java.time.Instant;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes what each sighting of a pod calls for. Every write is conditional on the version seen, so one that has been
 * overtaken fails harmlessly and the newer sighting takes over.
 */
final class PodWorkers implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(PodWorkers.class);
    private static final int THREADS = 8;
    private static final long RETRY_MILLIS = 500;

    private final KubeClient kube;
    private final ScheduledThreadPoolExecutor pool =
            new ScheduledThreadPoolExecutor(THREADS, new ThreadPoolExecutor.DiscardPolicy());

    PodWorkers(KubeClient kube) {
        this.kube = kube;
    }

    void submit(PodView pod, Verdict verdict) {
        if (Cue.HOLD.on(pod).filter("true"::equals).isPresent()) {
            return;
        }
        if (pod.isTerminating()) {
            later(Cue.STOP_AFTER_MS.millisOn(pod), () -> remove(pod));
        } else if (!pod.isFinished()) {
            long delay = PodStatuses.isStarting(pod) ? Cue.READY_AFTER_MS.millisOn(pod) : 0;
            later(
                    delay,
                    () -> PodStatuses.next(pod, verdict, Instant.now())
                            .ifPresent(at(pod).subresource("status")::replace));
        }
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }

    private void remove(PodView pod) {
        ObjectNode options = KubeJson.object().put("gracePeriodSeconds", 0);
        options.putObject("preconditions").put("uid", pod.uid());
        at(pod).delete(options);
    }

    private KubeRequest at(PodView pod) {
        return kube.object(ApiResource.PODS, pod.namespace(), pod.name());
    }

    private void later(long millis, Runnable write) {
        var unused = pool.schedule(() -> attempt(write), millis, TimeUnit.MILLISECONDS);
    }

    private void attempt(Runnable write) {
        try {
            write.run();
        } catch (KubeException e) {
            if (e.isTransient()) {
                later(RETRY_MILLIS, write);
            } else if (!e.isConflict() && !e.isNotFound()) {
                log.warn("A stand-in kubelet's write was refused: {}", e.getMessage());
            }
        } catch (RuntimeException e) {
            log.warn("A stand-in kubelet failed on a pod", e);
        }
    }
}
