package io.trimtab.actuator.core;

import tools.jackson.databind.JsonNode;

/**
 * An object as the API server has just shown it.
 *
 * @param json all of it, for a write that is conditional on its version or replaces one of its lists
 */
public record Live<T>(T object, JsonNode json) {
    public String version() {
        return json.path("metadata").path("resourceVersion").asString("");
    }
}
