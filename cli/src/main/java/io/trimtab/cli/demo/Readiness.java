package io.trimtab.cli.demo;

import io.trimtab.common.BadInputException;
import io.trimtab.common.Text;
import io.trimtab.local.Waits;
import java.io.IOException;
import java.time.Duration;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** A Trimtab's {@code /readyz}. */
final class Readiness {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int MAX_ANSWER_BYTES = 2000;

    private final OkHttpClient http = new OkHttpClient();
    private final HttpUrl url;
    private String lastAnswer = "";

    private Readiness(HttpUrl url) {
        this.url = url;
    }

    static Readiness at(String trimtab) {
        HttpUrl base = HttpUrl.parse(trimtab);
        if (base == null) {
            throw new BadInputException("--url takes the address of a running Trimtab, such as http://127.0.0.1:8080.");
        }
        return new Readiness(base.newBuilder().addPathSegment("readyz").build());
    }

    void await() {
        if (!Waits.within(PATIENCE, this::isReady)) {
            throw new StoryFailed("Trimtab was not ready after " + Text.duration(PATIENCE) + ": " + lastAnswer);
        }
    }

    private boolean isReady() {
        try (Response response =
                http.newCall(new Request.Builder().url(url).build()).execute()) {
            lastAnswer = String.join(
                    "; ", response.peekBody(MAX_ANSWER_BYTES).string().lines().toList());
            return response.isSuccessful();
        } catch (IOException notYet) {
            lastAnswer = Text.cause(notYet);
            return false;
        }
    }
}
