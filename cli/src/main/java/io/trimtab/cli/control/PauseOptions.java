package io.trimtab.cli.control;

import io.trimtab.cli.frame.ConfigOptions;
import io.trimtab.cli.frame.KubeOptions;
import io.trimtab.common.settings.Safety;
import io.trimtab.kube.KubeClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where the pause ConfigMap lives. */
final class PauseOptions {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            order = 15,
            description = "Trimtab's namespace; the setting trimtab.namespace unless given.")
    private @Nullable String namespace;

    @Mixin
    private KubeOptions kube = new KubeOptions();

    @Mixin
    private ConfigOptions config = new ConfigOptions();

    String namespace() {
        return (namespace == null ? config.settings() : config.settings().with(Safety.NAMESPACE, namespace))
                .get(Safety.NAMESPACE);
    }

    KubeClient connect() {
        return kube.connect(config.settings());
    }
}
