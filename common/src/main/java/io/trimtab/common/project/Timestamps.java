package io.trimtab.common.project;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.regex.Pattern;

final class Timestamps {
    private static final Pattern WHOLE_SECONDS_UTC = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");

    private Timestamps() {}

    /** The API server's own form takes a short cut: a formatter would cost more than the rest of a pod. */
    static Instant parse(String text) {
        if (!WHOLE_SECONDS_UTC.matcher(text).matches()) {
            // YAML writers put a space where RFC 3339 has a T.
            return OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
        }
        try {
            return LocalDateTime.of(
                            digits(text, 0, 4),
                            digits(text, 5, 7),
                            digits(text, 8, 10),
                            digits(text, 11, 13),
                            digits(text, 14, 16),
                            digits(text, 17, 19))
                    .toInstant(ZoneOffset.UTC);
        } catch (DateTimeException outOfRange) {
            throw new DateTimeParseException("out of range", text, 0, outOfRange);
        }
    }

    private static int digits(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }
}
