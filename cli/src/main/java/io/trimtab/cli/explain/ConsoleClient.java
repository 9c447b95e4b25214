package io.trimtab.cli.explain;

import io.trimtab.common.BadInputException;
import io.trimtab.common.Json;
import io.trimtab.common.Text;
import io.trimtab.console.api.Explanation;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Asks a running console. */
final class ConsoleClient {
    private static final Duration TO_CONNECT = Duration.ofSeconds(5);
    private static final Duration TO_ANSWER = Duration.ofSeconds(30);
    private static final int LONGEST_ANSWER = 16 << 20;

    private final String base;

    /** @param json as it came, with any fields that a newer console adds */
    record Answer(JsonNode json, Explanation explanation) {}

    ConsoleClient(String url) {
        base = (url.contains("://") ? url : "http://" + url).replaceFirst("/+$", "");
        if (!isPlain(base)) {
            // Not repeated here, since it may hold a password.
            throw new BadInputException(
                    "--url takes an http or https address with no user, query or fragment, as in http://127.0.0.1:8080.");
        }
    }

    Answer explain(String kind, String name) {
        try {
            var connection = (HttpURLConnection) URI.create(
                            base + Explanation.PATH + kind + "?name=" + URLEncoder.encode(name, StandardCharsets.UTF_8))
                    .toURL()
                    .openConnection();
            connection.setConnectTimeout((int) TO_CONNECT.toMillis());
            connection.setReadTimeout((int) TO_ANSWER.toMillis());
            connection.setRequestProperty("Accept", "application/json");
            int status = connection.getResponseCode();
            if (status != HttpURLConnection.HTTP_OK) {
                throw notAConsole("answers with HTTP " + status);
            }
            try (InputStream body = connection.getInputStream()) {
                return parse(body.readNBytes(LONGEST_ANSWER));
            }
        } catch (IOException failure) {
            String cause = failure instanceof UnknownHostException ? "unknown host" : Text.cause(failure);
            throw new BadInputException(
                    "Cannot reach Trimtab at %s (%s). Start `trimtab run`, or forward the console's port, and give its --url."
                            .formatted(base, cause),
                    failure);
        }
    }

    private Answer parse(byte[] body) {
        try {
            JsonNode json = Json.MAPPER.readTree(body);
            if (Stream.of("kind", "name", "at", "state", "summary").allMatch(json::hasNonNull)) {
                return new Answer(json, Json.MAPPER.treeToValue(json, Explanation.class));
            }
        } catch (JacksonException malformed) {
            throw notAConsole("does not answer with an explanation");
        }
        throw notAConsole("does not answer with an explanation");
    }

    private BadInputException notAConsole(String symptom) {
        return new BadInputException(
                "%s %s. Give the --url of a Trimtab that runs the console service.".formatted(base, symptom));
    }

    private static boolean isPlain(String url) {
        try {
            var uri = new URI(url);
            return Set.of("http", "https").contains(String.valueOf(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getPort() <= 65_535
                    && uri.getUserInfo() == null
                    && uri.getQuery() == null
                    && uri.getFragment() == null;
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}
