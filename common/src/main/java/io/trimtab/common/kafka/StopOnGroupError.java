package io.trimtab.common.kafka;

import io.trimtab.common.Text;
import org.apache.kafka.clients.consumer.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.listener.CommonErrorHandler;
import org.springframework.kafka.listener.MessageListenerContainer;

/** Stops a listener whose poll fails, so that its owner starts over after a rest. Spring would poll again at once, for ever. */
public record StopOnGroupError(String group) implements CommonErrorHandler {
    private static final Logger LOG = LoggerFactory.getLogger(StopOnGroupError.class);

    @Override
    public void handleOtherException(
            Exception failure, Consumer<?, ?> consumer, MessageListenerContainer container, boolean batchListener) {
        LOG.warn("The consumer group {} failed: {}", group, Text.cause(failure));
        container.stop(() -> {});
    }
}
