package io.trimtab.agent;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Logs to standard error in the services' format, without Spring's logging system. */
final class Logs {
    static final String LEVEL = "logging.level.";

    private Logs() {}

    static void configure(Map<String, String> properties) {
        if (!(LoggerFactory.getILoggerFactory() instanceof LoggerContext context)) {
            return;
        }
        context.reset();
        var encoder = new PatternLayoutEncoder();
        encoder.setContext(context);
        encoder.setPattern("%d{ISO8601} %-5level [%thread] %replace(%msg){'\\p{Cc}', '?'}%n%ex");
        encoder.start();
        var appender = new ConsoleAppender<ILoggingEvent>();
        appender.setContext(context);
        appender.setTarget("System.err");
        appender.setEncoder(encoder);
        appender.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);

        // The agent says once what is wrong, where Kafka's clients say it at each retry.
        var levels = new HashMap<>(
                Map.of(LEVEL + "root", "WARN", LEVEL + "io.trimtab", "INFO", LEVEL + "org.apache.kafka", "OFF"));
        levels.putAll(properties);
        levels.forEach((key, level) -> {
            if (key.startsWith(LEVEL)) {
                context.getLogger(key.substring(LEVEL.length())).setLevel(Level.toLevel(level, Level.INFO));
            }
        });
    }
}
