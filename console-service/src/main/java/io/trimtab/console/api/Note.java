package io.trimtab.console.api;

/**
 * A fact that bears on what Trimtab does, or does not do.
 *
 * @param warning whether it keeps Trimtab from acting or from knowing, as against describing the object
 */
public record Note(String reason, String message, boolean warning) {
    public static Note info(String reason, String message) {
        return new Note(reason, message, false);
    }

    public static Note warning(String reason, String message) {
        return new Note(reason, message, true);
    }
}
