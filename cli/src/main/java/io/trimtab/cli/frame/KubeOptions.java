package io.trimtab.cli.frame;

import io.trimtab.kube.KubeClient;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which cluster to talk to. */
public final class KubeOptions {
    @Option(names = "--kubeconfig", paramLabel = "FILE", order = 20, description = "The cluster; else KUBECONFIG, ~/.kube/config or the pod's service account.")
    private @Nullable Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", order = 21, description = "A context of the kubeconfig other than its current one.")
    private @Nullable String context;

    public @Nullable Path kubeconfig() {
        return kubeconfig;
    }

    public @Nullable String context() {
        return context;
    }

    /** @throws BadInputException unless the API server answers and accepts the credentials */
    public KubeClient connect() {
        return KubeClient.connect(kubeconfig, context);
    }

    boolean given() {
        return kubeconfig != null || context != null;
    }
}
