package io.trimtab.kube;

import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The mapper behind this package's trees and parsers. It can bind one value in the middle of a stream. */
public final class KubeJson {
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private KubeJson() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ObjectNode parse(String json) {
        return MAPPER.readValue(json, ObjectNode.class);
    }

    /** Reads the object at which the parser stands. */
    public static ObjectNode read(JsonParser parser) {
        return MAPPER.readValue(parser, ObjectNode.class);
    }

    /** Runs a reader on the object at which the parser stands, then skips whatever of it the reader left. */
    static void consume(JsonParser parser, Runnable reader) {
        int depth = parser.streamReadContext().getNestingDepth();
        reader.run();
        while (parser.streamReadContext().getNestingDepth() >= depth) {
            if (parser.nextToken() == null) {
                return;
            }
        }
    }
}
