package io.trimtab.local;

import io.trimtab.kube.KubeJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * The API server's own account of what Trimtab asked of it. An entry is written just after the request takes effect, so
 * wait for one that you expect.
 */
public final class AuditLog {
    private final Path file;
    private final List<AuditEntry> entries = new ArrayList<>();
    private long bytesRead;

    AuditLog(Path file) {
        this.file = file;
    }

    /** Every request, reads included, in the order answered. A watch appears when it starts. */
    public synchronized List<AuditEntry> requests() {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(bytesRead);
            byte[] fresh = in.readAllBytes();
            int whole = fresh.length;
            while (whole > 0 && fresh[whole - 1] != '\n') {
                whole--;
            }
            new String(fresh, 0, whole, StandardCharsets.UTF_8)
                    .lines()
                    .map(KubeJson::parse)
                    .filter(AuditLog::counts)
                    .map(AuditEntry::of)
                    .forEach(entries::add);
            bytesRead += whole;
            return List.copyOf(entries);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Attempted writes, Events included, but not the renewals of the watcher's Lease. */
    public List<AuditEntry> writesSince(Instant start) {
        return requests().stream()
                .filter(entry -> entry.isWrite()
                        && !entry.resource().equals("leases")
                        && !entry.received().isBefore(start))
                .toList();
    }

    /** The targets of the successful writes to one resource, such as {@code pods/eviction}, in order. */
    public List<String> changedSince(Instant start, String resource) {
        return writesSince(start).stream()
                .filter(entry -> entry.succeeded() && entry.resource().equals(resource))
                .map(AuditEntry::target)
                .toList();
    }

    private static boolean counts(JsonNode event) {
        boolean watch = event.path("verb").asString("").equals("watch");
        return watch == event.path("stage").asString("").equals("ResponseStarted");
    }
}
