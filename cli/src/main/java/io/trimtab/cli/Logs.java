package io.trimtab.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is logged before, or without, a Spring context. */
final class Logs {
    private Logs() {}

    /** Standard output is for results, which commands write through picocli. Libraries and logs get standard error. */
    static void prepareFor(String command) {
        System.setOut(System.err);
        switch (command) {
            case "run", "demo" -> Quiet.untilSpringStarts();
            case "agent" -> {}
            default -> {
                // These print results only, and are spared the start-up of a logging system.
                System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
                System.setProperty("slf4j.internal.verbosity", "WARN");
            }
        }
    }

    /** A class of its own, so that the other commands do not load Logback. */
    private static final class Quiet {
        /** The broker starts before Spring does, and Logback's default would show its every step. */
        static void untilSpringStarts() {
            if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logback) {
                logback.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
                logback.getLogger("io.trimtab").setLevel(Level.WARN);
            }
        }
    }
}
