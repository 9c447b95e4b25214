package io.trimtab.e2e.install;

import io.trimtab.common.Json;
import io.trimtab.common.settings.Values;
import io.trimtab.local.ChildProcess;
import io.trimtab.local.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** An image as the Dockerfile would build it: a folder with the jar's layers, its environment and its entry point. */
record Image(Path workDir, Map<String, String> environment, List<String> entryPoint) {
    private static final Pattern STAGE = Pattern.compile("(?m)^FROM (\\S+) AS (\\S+)$((?:\\n(?!FROM ).*)*)");

    static Image build(Path scratch, String target, String module) throws IOException {
        Path workDir = scratch.resolve("image-" + module);
        List<String> lines = instructions(target);
        if (!Files.exists(workDir)) {
            Path layers = scratch.resolve("layers-" + module);
            String extract = instructions("layers").stream()
                    .filter(line -> line.startsWith("RUN java "))
                    .findFirst()
                    .orElseThrow();
            Programs.run(
                    "sh",
                    "-c",
                    extract.replace("RUN java", Programs.JAVA + " -XX:TieredStopAtLevel=1")
                            .replace("$MODULE", module)
                            .replace(" /layers", " '" + layers + "'"));
            for (String layer : arguments(lines, "COPY --from=layers /layers/")) {
                FileSystemUtils.copyRecursively(layers.resolve(layer.substring(0, layer.indexOf(' '))), workDir);
            }
        }
        var environment = new HashMap<String, String>();
        arguments(lines, "ENV ")
                .forEach(pairs -> Values.pairs(pairs.replace(' ', ','))
                        .forEach(pair -> environment.put(pair.getKey(), pair.getValue())));
        return new Image(
                workDir,
                environment,
                List.of(Json.MAPPER.readValue(arguments(lines, "ENTRYPOINT ").get(0), String[].class)));
    }

    /** Runs it on loopback. */
    ChildProcess run(String name, List<String> arguments, Map<String, String> variables, int port, Path logDir) {
        var command =
                new ArrayList<>(List.of("sh", "-c", "cd \"$0\" && exec \"$@\"", workDir.toString(), Programs.JAVA));
        command.addAll(entryPoint.subList(1, entryPoint.size()));
        arguments.forEach(argument ->
                command.add(argument.replace("0.0.0.0", Ports.LOOPBACK).replace("8080", Integer.toString(port))));
        var all = new HashMap<>(environment);
        all.putAll(variables);
        // Stands in for the container's memory limit, and spares two shared cores the optimising compiler.
        all.put("JAVA_TOOL_OPTIONS", "-XX:MaxRAM=384m -XX:TieredStopAtLevel=1");
        all.put("SERVER_ADDRESS", Ports.LOOPBACK);
        all.put("SERVER_PORT", Integer.toString(port));
        return ChildProcess.start(name, command, all, logDir);
    }

    /** A stage's lines, after those of the stages that it builds on. */
    static List<String> instructions(String target) throws IOException {
        Matcher stage = STAGE.matcher(Files.readString(Programs.PROJECT.resolve("Dockerfile")));
        while (stage.find()) {
            if (stage.group(2).equals(target)) {
                return Stream.concat(
                                instructions(stage.group(1)).stream(),
                                stage.group(3).lines())
                        .toList();
            }
        }
        return List.of();
    }

    private static List<String> arguments(List<String> lines, String start) {
        return lines.stream()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(start.length()))
                .toList();
    }
}
