package io.trimtab.e2e.bench;

import io.trimtab.local.manifest.Manifests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The JVM that a service has in a cluster, so that the benchmarks also try the manifests' limits. */
final class Deployed {
    private static final Pattern FLAG = Pattern.compile("-X[^\"]+");

    private Deployed() {}

    /** The image's flags, and its Deployment's memory limit as the size of the machine. */
    static String javaOptions(String service) {
        List<String> entryPoints = read("Dockerfile")
                .lines()
                .filter(line -> line.startsWith("ENTRYPOINT"))
                .toList();
        return FLAG.matcher(entryPoints.get(entryPoints.size() - 1))
                        .results()
                        .map(MatchResult::group)
                        .collect(Collectors.joining(" "))
                + " -XX:MaxRAM=" + limitInMebibytes(service) + "m";
    }

    static int limitInMebibytes(String service) {
        String limit = Manifests.fromYaml(read("k8s/base/services/" + service + ".yaml"))
                .get(0)
                .at("/spec/template/spec/containers/0/resources/limits/memory")
                .asString();
        return Integer.parseInt(limit.replace("Mi", ""));
    }

    private static String read(String file) {
        try {
            return Files.readString(Path.of(file));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
