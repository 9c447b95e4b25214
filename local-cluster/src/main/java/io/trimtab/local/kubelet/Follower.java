package io.trimtab.local.kubelet;

import io.trimtab.kube.KubeException;
import io.trimtab.kube.KubeJson;
import io.trimtab.kube.KubeRequest;
import io.trimtab.kube.Watch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.node.ObjectNode;

/** Lists and then watches one collection on a thread of its own, and lists again whenever the watch fails. */
public final class Follower implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Follower.class);
    private static final long RETRY_MILLIS = 250;

    private final KubeRequest collection;
    private final Consumer<List<ObjectNode>> onList;
    private final BiConsumer<Watch.Event, ObjectNode> onChange;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable Watch current;
    private String version = "";

    public Follower(
            KubeRequest collection, Consumer<List<ObjectNode>> onList, BiConsumer<Watch.Event, ObjectNode> onChange) {
        this.collection = collection;
        this.onList = onList;
        this.onChange = onChange;
    }

    public void start(String name) {
        var thread = new Thread(this::run, name);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        closed.countDown();
        Watch watch = current;
        if (watch != null) {
            watch.close();
        }
    }

    private void run() {
        try {
            do {
                try {
                    follow();
                } catch (KubeException e) {
                    log.debug("Listing again", e);
                } catch (RuntimeException e) {
                    log.warn("A stand-in kubelet failed, and lists again", e);
                }
            } while (!closed.await(RETRY_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow() {
        var items = new ArrayList<ObjectNode>();
        version = collection.list(parser -> items.add(read(parser)));
        onList.accept(items);
        items.clear();
        while (true) {
            try (Watch watch = collection.watch(version)) {
                current = watch;
                if (closed.getCount() == 0) {
                    return;
                }
                watch.run(this::deliver);
            }
        }
    }

    private void deliver(Watch.Event event, JsonParser parser) {
        ObjectNode object = read(parser);
        version = object.at("/metadata/resourceVersion").asString();
        if (event != Watch.Event.BOOKMARK) {
            onChange.accept(event, object);
        }
    }

    private static ObjectNode read(JsonParser parser) {
        ObjectNode object = KubeJson.read(parser);
        object.withObjectProperty("metadata").remove("managedFields");
        return object;
    }
}
