package io.trimtab.kube;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.JsonNode;

/** One watch request. One thread opens and runs it; any thread may close it. */
public final class Watch implements AutoCloseable {
    /** A bookmark's object holds only {@code metadata.resourceVersion}. */
    public enum Event {
        ADDED,
        MODIFIED,
        DELETED,
        BOOKMARK
    }

    private final Transport transport;
    private final Call call;
    private final String what;
    private final Consumer<String> warnings;
    private @Nullable Response response;
    private volatile boolean closed;

    Watch(Transport transport, Call call, String what, Consumer<String> warnings) {
        this.transport = transport;
        this.call = call;
        this.what = what;
        this.warnings = warnings;
    }

    /** Returns once the server has accepted the watch. Only needed by a caller that must know when that is. */
    public Watch open() {
        opened();
        return this;
    }

    /**
     * Hands the reader each event, with a parser that stands at the object's opening brace, as {@link
     * KubeRequest#list(Consumer)} does. The reader keeps the last resource version, from which the next watch starts.
     * Returns when the server ends the watch, or it is closed.
     *
     * @throws KubeException when the connection breaks or stalls, or the server sends an error such as 410
     */
    public void run(BiConsumer<Event, JsonParser> reader) {
        try (Response open = opened();
                JsonParser parser = KubeJson.MAPPER.createParser(open.body().byteStream())) {
            while (!closed && parser.nextToken() == JsonToken.START_OBJECT) {
                readEvent(parser, reader);
            }
        } catch (JacksonIOException | StreamReadException e) {
            if (!closed) {
                throw transport.broken(what, e);
            }
        } catch (KubeException e) {
            if (!closed) {
                throw e;
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        call.cancel();
    }

    private Response opened() {
        if (response == null) {
            response = transport.execute(call, what, warnings);
        }
        return response;
    }

    private void readEvent(JsonParser parser, BiConsumer<Event, JsonParser> reader) {
        String type = "";
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            parser.nextToken();
            if (field.equals("type")) {
                type = parser.getString();
            } else if (!field.equals("object")) {
                parser.skipChildren();
            } else if (type.equals("ERROR")) {
                JsonNode status = KubeJson.read(parser);
                throw KubeException.refused(what, status.path("code").asInt(500), status, null);
            } else {
                Event event = eventOf(type);
                KubeJson.consume(parser, () -> reader.accept(event, parser));
            }
        }
    }

    private Event eventOf(String type) {
        try {
            return Event.valueOf(type);
        } catch (IllegalArgumentException e) {
            throw KubeException.unanswered(what, "an event has the unknown type \"" + type + "\"", e);
        }
    }
}
