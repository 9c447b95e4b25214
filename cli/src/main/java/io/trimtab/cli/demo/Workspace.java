package io.trimtab.cli.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/** A temporary folder and the servers that use it. They go, last started first, on close or on Ctrl-C. */
final class Workspace implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Workspace.class);

    private final Path dir;
    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile boolean closing;
    private volatile boolean keep;

    private Workspace(Path dir) {
        this.dir = dir;
    }

    static Workspace create() throws IOException {
        var workspace = new Workspace(Files.createTempDirectory("trimtab-demo-"));
        Runtime.getRuntime().addShutdownHook(new Thread(workspace::close, "demo-cleanup"));
        return workspace;
    }

    Path dir() {
        return dir;
    }

    /** A Ctrl-C waits for a start under way, or its server would go on writing to the deleted folder. */
    synchronized <T extends AutoCloseable> T start(Supplier<T> server) {
        if (closing) {
            throw new StoryFailed("interrupted");
        }
        T running = server.get();
        started.push(running);
        return running;
    }

    /** Leaves the logs behind on close, and says where. */
    Path keepLogs() {
        keep = true;
        return dir.resolve("logs");
    }

    boolean isClosing() {
        return closing;
    }

    void awaitCtrlC() throws InterruptedException {
        closed.await();
    }

    @Override
    public void close() {
        closing = true;
        synchronized (this) {
            while (!started.isEmpty()) {
                release(started.pop());
            }
            release(this::deleteFiles);
        }
        closed.countDown();
    }

    private void deleteFiles() throws IOException {
        if (!keep) {
            FileSystemUtils.deleteRecursively(dir);
            return;
        }
        try (Stream<Path> entries = Files.list(dir)) {
            for (Path entry : entries.filter(path -> !path.endsWith("logs")).toList()) {
                FileSystemUtils.deleteRecursively(entry);
            }
        }
    }

    private static void release(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            log.warn("Could not clean up after the demo", e);
        }
    }
}
