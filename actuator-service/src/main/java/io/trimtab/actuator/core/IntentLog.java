package io.trimtab.actuator.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where intents are stored. Only the replica that took it over last can write. */
public interface IntentLog {
    /** Fences every earlier writer, and then returns all that they committed, oldest first. */
    List<Intent> takeOver();

    /** Stores all of them or none. */
    void commit(List<Intent> intents);

    /** Thrown by either method: this replica was fenced, or cannot reach the log. It must take over again before it acts. */
    final class Lost extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Lost(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
