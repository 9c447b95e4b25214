package io.trimtab.local;

import java.time.Instant;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * One request in the audit log. Parts that it lacks are empty.
 *
 * @param resource with its subresource, as in {@code pods/eviction}
 * @param body what a write sent
 */
public record AuditEntry(
        Instant received,
        Instant answered,
        String user,
        String verb,
        String resource,
        String namespace,
        String name,
        int status,
        boolean dryRun,
        JsonNode body) {
    private static final Set<String> READS = Set.of("get", "list", "watch");

    static AuditEntry of(JsonNode event) {
        JsonNode object = event.path("objectRef");
        String subresource = object.path("subresource").asString("");
        JsonNode body = event.path("requestObject");
        return new AuditEntry(
                Instant.parse(event.path("requestReceivedTimestamp").asString()),
                Instant.parse(event.path("stageTimestamp").asString()),
                event.at("/user/username").asString(""),
                event.path("verb").asString(""),
                object.path("resource").asString("") + (subresource.isEmpty() ? "" : "/" + subresource),
                object.path("namespace").asString(""),
                object.path("name").asString(""),
                event.at("/responseStatus/code").asInt(0),
                event.path("requestURI").asString("").contains("dryRun=")
                        || !body.at("/deleteOptions/dryRun").isEmpty(),
                body);
    }

    /** An attempt to change something, whether or not it succeeded. A dry run is none. */
    public boolean isWrite() {
        return !READS.contains(verb) && !dryRun;
    }

    public boolean succeeded() {
        return status >= 200 && status < 300;
    }

    /** {@code namespace/name}, or the name of a cluster-scoped object. */
    public String target() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }

    @Override
    public String toString() {
        return received + " " + verb + " " + resource + " " + target() + (dryRun ? " (dry run) " : " ") + status;
    }
}
