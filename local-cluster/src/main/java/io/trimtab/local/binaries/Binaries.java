package io.trimtab.local.binaries;

import io.trimtab.common.BadInputException;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.util.FileSystemUtils;

/** The programs of a control plane: found on this machine, or fetched once into the user's cache folder. */
public final class Binaries {
    static final String KUBERNETES = "1.34";
    static final List<String> SERVERS = List.of("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler");

    private final List<Path> folders;

    private Binaries(List<Path> folders) {
        this.folders = folders;
    }

    /**
     * Looks in {@code KUBEBUILDER_ASSETS} and {@code PATH}, then the cache; then tries conda-forge, then the official
     * downloads, reporting progress on standard error.
     *
     * @throws BadInputException saying what to install, if none of that works
     */
    public static Binaries locate() {
        Map<String, String> env = System.getenv();
        return locate(env, List.of(new CondaForge(searchPath(env)), OfficialDownloads.forThisMachine()), System.err);
    }

    static synchronized Binaries locate(Map<String, String> env, List<Source> sources, PrintStream progress) {
        var installed = new Binaries(searchPath(env));
        if (installed.isComplete()) {
            return installed;
        }
        Path cache = cacheFolder(env);
        try {
            Files.createDirectories(cache);
            // Another process may be fetching into the same cache.
            try (var lock =
                    FileChannel.open(cache.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lock.lock();
                for (Source source : sources) {
                    if (Files.exists(receipt(cache, source))
                            && in(cache, source).isComplete()) {
                        return in(cache, source);
                    }
                }
                return fetch(cache, sources, progress);
            }
        } catch (IOException e) {
            throw new BadInputException(
                    "Cannot write to the cache folder " + cache
                            + ". Set XDG_CACHE_HOME to a folder that you may write to.",
                    e);
        }
    }

    /** One of etcd, kube-apiserver, kube-controller-manager and kube-scheduler. */
    public Path server(String name) {
        return find(name).orElseThrow();
    }

    /** For programs that may be missing, such as kubectl. */
    public Optional<Path> find(String name) {
        return find(folders, name);
    }

    static Optional<Path> find(List<Path> folders, String name) {
        return folders.stream()
                .map(folder -> folder.resolve(name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    static List<Path> searchPath(Map<String, String> env) {
        String entries = env.getOrDefault("KUBEBUILDER_ASSETS", "") + File.pathSeparator + env.getOrDefault("PATH", "");
        return Arrays.stream(entries.split(File.pathSeparator))
                .filter(entry -> !entry.isBlank())
                .map(Path::of)
                .toList();
    }

    private boolean isComplete() {
        return SERVERS.stream().allMatch(name -> find(name).isPresent());
    }

    private static Binaries fetch(Path cache, List<Source> sources, PrintStream progress) {
        var failures = new ArrayList<String>();
        for (Source source : sources) {
            try {
                Files.deleteIfExists(receipt(cache, source));
                FileSystemUtils.deleteRecursively(cache.resolve(source.name()));
                source.install(cache.resolve(source.name()), progress);
                if (!in(cache, source).isComplete()) {
                    throw new IOException("a program is missing from it");
                }
                Files.createFile(receipt(cache, source));
                return in(cache, source);
            } catch (IOException e) {
                failures.add(source.name() + ": " + e.getMessage());
            }
        }
        throw new BadInputException(
                "The local cluster needs " + String.join(", ", SERVERS) + " (Kubernetes " + KUBERNETES
                        + "), and they could not be fetched (" + String.join("; ", failures)
                        + "). Put them on PATH or in the folder that KUBEBUILDER_ASSETS names, or install micromamba and try again.");
    }

    private static Binaries in(Path cache, Source source) {
        return new Binaries(List.of(cache.resolve(source.name()).resolve("bin")));
    }

    /** Written last, so that an interrupted fetch is never taken for a finished one. */
    private static Path receipt(Path cache, Source source) {
        return cache.resolve(source.name() + ".complete");
    }

    private static Path cacheFolder(Map<String, String> env) {
        String given = env.getOrDefault("XDG_CACHE_HOME", "");
        Path root = given.isBlank()
                ? Path.of(env.getOrDefault("HOME", System.getProperty("user.home")), ".cache")
                : Path.of(given);
        return root.toAbsolutePath().resolve("trimtab").resolve("kubernetes-" + KUBERNETES);
    }
}
