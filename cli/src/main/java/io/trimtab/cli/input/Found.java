package io.trimtab.cli.input;

import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * An object in a file.
 *
 * @param group empty for the core one
 */
record Found(String file, String group, String kind, Lined.Mapping json) {
    private static final Set<String> CLUSTER_SCOPED = Set.of(
            "Node",
            "Namespace",
            "CustomResourceDefinition",
            "CustomNodeResource",
            "NodeResourceTopology",
            "NodeFacts",
            "");

    /** As in {@code Pod shop/web-1}, from as much as can be read. */
    String describe() {
        String name = metadata("name", "");
        String namespace = metadata("namespace", CLUSTER_SCOPED.contains(kind) ? "" : "default");
        return (kind + " " + (name.isEmpty() || namespace.isEmpty() ? name : namespace + "/" + name)).strip();
    }

    /** A message about this object, which points at one of its nodes. */
    String about(JsonNode node, String message) {
        return "%s:%d: %s: %s".formatted(file, Lined.lineOf(node, json.line()), describe(), message);
    }

    private String metadata(String key, String absent) {
        JsonNode value = json.path("metadata").path(key);
        return value.isString() ? value.asString() : absent;
    }
}
