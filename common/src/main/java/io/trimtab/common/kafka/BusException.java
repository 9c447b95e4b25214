package io.trimtab.common.kafka;

import io.trimtab.common.Text;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.common.KafkaException;

/** Kafka could not do what was asked. It may be able to later. */
public final class BusException extends KafkaException {
    private static final long serialVersionUID = 1L;

    BusException(String message) {
        super(message);
    }

    private BusException(Throwable cause) {
        super(Text.cause(cause), cause);
    }

    /** Waits for a Kafka client's answer, which its own timeouts bound. */
    public static <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException failure) {
            throw new BusException(Objects.requireNonNullElse(failure.getCause(), failure));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new BusException(interrupted);
        }
    }
}
