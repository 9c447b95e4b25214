package io.trimtab.local;

import io.trimtab.common.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/** Keeps a second broker out of a data directory. Kafka's own lock comes only after its controller has written there. */
final class DirectoryLock implements AutoCloseable {
    // Closing any channel on a file drops this process's lock on it, so a second attempt must not even open it.
    private static final Set<Path> held = new HashSet<>();

    private final Path file;
    private final FileChannel channel;

    private DirectoryLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static DirectoryLock acquire(Path directory) {
        try {
            Files.createDirectories(directory);
            Path file = directory.toRealPath().resolve("trimtab.lock");
            synchronized (held) {
                if (!held.contains(file)) {
                    FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    if (channel.tryLock() != null) {
                        held.add(file);
                        return new DirectoryLock(file, channel);
                    }
                    channel.close();
                }
            }
        } catch (IOException e) {
            throw new BadInputException(
                    "Cannot write to the data directory " + directory
                            + ". Choose a folder that you may write to with --data-dir.",
                    e);
        }
        throw new BadInputException("The data directory " + directory
                + " is in use by another Trimtab. Stop that one, or choose another folder with --data-dir.");
    }

    @Override
    public void close() {
        synchronized (held) {
            try {
                channel.close();
                held.remove(file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
