package io.trimtab.local.manifest;

import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeJson;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One object being built. Each method changes the builder and returns it.
 *
 * @param <B> the builder's own type
 */
public abstract class Manifest<B extends Manifest<B>> {
    final ObjectNode root = KubeJson.object();

    Manifest(ApiResource resource, @Nullable String namespace, String name) {
        ObjectNode metadata = root.put("apiVersion", resource.apiVersion())
                .put("kind", resource.kind())
                .putObject("metadata")
                .put("name", name);
        if (resource.namespaced()) {
            metadata.put("namespace", namespace);
        }
    }

    abstract B self();

    public B label(String key, String value) {
        root.withObject("/metadata/labels").put(key, value);
        return self();
    }

    public B annotation(String key, String value) {
        root.withObject("/metadata/annotations").put(key, value);
        return self();
    }

    /** Sets any field, named by a JSON pointer such as {@code /spec/paused}, to a scalar, list, map or tree. */
    public B set(String pointer, Object value) {
        JsonPointer path = JsonPointer.compile(pointer);
        root.withObject(path.head()).set(path.last().getMatchingProperty(), KubeJson.MAPPER.valueToTree(value));
        return self();
    }

    /** Appends to any list, named by a JSON pointer. */
    public B add(String pointer, Object value) {
        root.withArray(pointer).add(KubeJson.MAPPER.<JsonNode>valueToTree(value));
        return self();
    }

    public String name() {
        return root.at("/metadata/name").asString();
    }

    public ObjectNode json() {
        return root.deepCopy();
    }

    /** Reads {@code a=1,b=2}. */
    static Map<String, String> pairs(String text) {
        var pairs = new LinkedHashMap<String, String>();
        Arrays.stream(text.split(","))
                .filter(pair -> !pair.isBlank())
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> pairs.put(pair[0].strip(), pair[1].strip()));
        return pairs;
    }
}
