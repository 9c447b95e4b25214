package io.trimtab.testing;

import io.trimtab.common.Json;
import io.trimtab.common.model.Stored;
import io.trimtab.common.project.KeptAnnotations;
import io.trimtab.common.project.Projector;
import io.trimtab.common.view.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** Slim records from Kubernetes YAML, through the real projection. */
public final class Manifests {
    private static final Projector PROJECTOR = new Projector(new KeptAnnotations(List.of("*")), "default");

    private Manifests() {}

    /** One record for each document. Quote timestamps. */
    public static List<Stored> objects(String yaml) {
        var objects = new ArrayList<Stored>();
        for (Object document : new Yaml().loadAll(yaml)) {
            JsonNode json = Json.MAPPER.valueToTree(document);
            String apiVersion = json.path("apiVersion").asString("v1");
            objects.add(PROJECTOR
                    .project(
                            apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/'))),
                            json.path("kind").asString(),
                            json)
                    .orElseThrow());
        }
        return objects;
    }

    public static <T extends Stored> T object(Class<T> type, String yaml) {
        return type.cast(objects(yaml).get(0));
    }

    public static Store view(Collection<? extends Stored> objects) {
        var store = new Store();
        objects.forEach(store::put);
        return store;
    }
}
