package io.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.common.Json;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What one command, run in this process, printed and returned. */
public record Cli(int status, String out, String err) {
    public static Cli run(Object... args) {
        return withInput("", args);
    }

    public static Cli withInput(String input, Object... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        String[] words = Stream.of(args).map(Object::toString).toArray(String[]::new);
        int status = Trimtab.execute(
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                words);
        return new Cli(status, out.toString(), err.toString());
    }

    public JsonNode json() {
        assertThat(status).as(err).isZero();
        return Json.MAPPER.readTree(out);
    }

    /** Status 2, no result, and one line that has all those parts. */
    public void assertRefused(String... parts) {
        assertThat(err).hasLineCount(1).contains(parts).doesNotContain("Exception");
        assertThat(out).isEmpty();
        assertThat(status).isEqualTo(2);
    }
}
