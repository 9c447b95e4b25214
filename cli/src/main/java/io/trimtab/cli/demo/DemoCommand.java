package io.trimtab.cli.demo;

import static java.util.Objects.requireNonNull;

import io.trimtab.cli.frame.ConfigOptions;
import io.trimtab.cli.frame.Exit;
import io.trimtab.cli.frame.KubeOptions;
import io.trimtab.cli.run.Launch;
import io.trimtab.common.BadInputException;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.settings.Settings;
import io.trimtab.kube.KubeSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description =
                "Starts a small real cluster, Kafka and every service on this machine, and shows each service at work.",
        subcommands = SampleClusterCommand.class)
public final class DemoCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--exit",
            order = 1,
            description = "End after the story: with 0 only if the cluster showed every effect.")
    private boolean exit;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            order = 2,
            description = "The console's port on loopback; a free one unless given.")
    private int port;

    @Option(
            names = "--url",
            paramLabel = "URL",
            order = 10,
            description =
                    "Start nothing, and only play the story with this running Trimtab. Needs --bootstrap-servers, and the --kubeconfig of a `demo cluster`.")
    private @Nullable String url;

    @Option(
            names = "--bootstrap-servers",
            paramLabel = "HOST:PORT,...",
            order = 11,
            description = "With --url: that Trimtab's Kafka.")
    private @Nullable String bootstrapServers;

    @Mixin
    private KubeOptions kube = new KubeOptions();

    @Mixin
    private ConfigOptions config = new ConfigOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        PrintWriter progress = spec.commandLine().getErr();
        Settings settings = kube.addTo(config.settings());
        if (bootstrapServers != null) {
            settings = settings.with(KafkaSettings.BOOTSTRAP_SERVERS, bootstrapServers);
        }
        boolean namesKafka = settings.has(KafkaSettings.BOOTSTRAP_SERVERS);
        boolean namesCluster = settings.has(KubeSettings.KUBECONFIG) || settings.has(KubeSettings.CONTEXT);
        if (url == null ? namesKafka || namesCluster : !(namesKafka && namesCluster)) {
            throw new BadInputException(
                    "Give demo all of --url, --kubeconfig and --bootstrap-servers to play the story on what is running,"
                            + " or none of them, as flags or as settings, to start everything here.");
        }
        if (url != null) {
            return RemoteDemo.play(url, settings, out, progress) ? Exit.DONE : Exit.FAILED;
        }
        var springProperties = new HashMap<>(config.springProperties());
        springProperties.put(Launch.PORT, Integer.toString(port));
        return LocalDemo.play(settings, springProperties, !exit, out, progress) ? Exit.DONE : Exit.FAILED;
    }
}
