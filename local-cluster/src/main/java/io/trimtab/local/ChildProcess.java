package io.trimtab.local;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A server that logs to a file and never outlives this JVM, even one that is killed outright. */
public final class ChildProcess implements AutoCloseable {
    // The guard's input is a pipe from this JVM, which the system closes however the JVM ends.
    private static final String GUARD = "trap '' INT TERM HUP; read _ || kill -9 \"$0\"";
    private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
    private static final int TAIL_BYTES = 32 * 1024;

    private final String name;
    private final Process process;
    private final Process guard;
    private final Path log;

    private ChildProcess(String name, Process process, Process guard, Path log) {
        this.name = name;
        this.process = process;
        this.guard = guard;
        this.log = log;
    }

    /** Starts a command, appending its output to {@code <logDir>/<name>.log}. */
    public static ChildProcess start(String name, List<String> command, Map<String, String> env, Path logDir) {
        try {
            Path log = Files.createDirectories(logDir).resolve(name + ".log");
            var builder = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(log.toFile()));
            builder.environment().putAll(env);
            Process process = builder.start();
            Process guard = guard(process);
            var unused = process.onExit().thenRun(guard::destroyForcibly);
            return new ChildProcess(name, process, guard, log);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start " + name + ": " + e.getMessage(), e);
        }
    }

    /** The command that runs a main class with this JVM's class path, tuned to start quickly. */
    public static List<String> java(String mainClass, List<String> arguments) {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                mainClass));
        command.addAll(arguments);
        return command;
    }

    /** Fails with the end of the log if the process exits first, or the limit passes; the process is then killed. */
    public ChildProcess awaitReady(Duration limit, BooleanSupplier ready) {
        if (Waits.within(limit, () -> !process.isAlive() || ready.getAsBoolean()) && process.isAlive()) {
            return this;
        }
        String problem = process.isAlive()
                ? " was not ready after " + limit.toSeconds() + " s"
                : " exited with status " + process.exitValue();
        close();
        throw new IllegalStateException(name + problem + ". The end of " + log + ":\n" + tail(log, 10));
    }

    /** The exit status, once the process has ended by itself. */
    public int awaitExit(Duration limit) {
        Waits.until(name + " exits", limit, () -> !process.isAlive());
        return process.exitValue();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public Path log() {
        return log;
    }

    /** Freezes the process with SIGSTOP. */
    public void suspend() {
        signal("STOP");
    }

    public void resume() {
        signal("CONT");
    }

    /** A clean stop with SIGTERM; a process that ignores it for 30 s is killed. */
    public void stop() {
        process.destroy();
        Waits.within(STOP_LIMIT, () -> !process.isAlive());
        close();
    }

    /** As {@code kill -9}; returns once the process is gone. */
    @Override
    public void close() {
        guard.destroyForcibly();
        process.destroyForcibly().onExit().join();
    }

    /** The last lines of a log file. */
    public static String tail(Path log, int lines) {
        try (var file = new RandomAccessFile(log.toFile(), "r")) {
            long length = file.length();
            byte[] end = new byte[(int) Math.min(length, TAIL_BYTES)];
            file.seek(length - end.length);
            file.readFully(end);
            List<String> all = new String(end, StandardCharsets.UTF_8).lines().toList();
            return String.join("\n", all.subList(Math.max(0, all.size() - lines), all.size()));
        } catch (IOException e) {
            return "(cannot be read: " + e.getMessage() + ")";
        }
    }

    private static Process guard(Process process) throws IOException {
        try {
            return new ProcessBuilder("/bin/sh", "-c", GUARD, Long.toString(process.pid()))
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            process.destroyForcibly();
            throw e;
        }
    }

    private void signal(String signal) {
        try {
            var kill = new ProcessBuilder("/bin/sh", "-c", "kill -" + signal + " " + process.pid());
            if (!process.isAlive() || kill.start().onExit().join().exitValue() != 0) {
                throw new IllegalStateException("Cannot send SIG" + signal + " to " + name);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
