package io.trimtab.cli.control;

import io.trimtab.cli.frame.OutputOptions;
import io.trimtab.common.model.Pause;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeException;
import io.trimtab.kube.KubeJson;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "resume", description = "Ends a pause.")
public final class ResumeCommand implements Runnable {
    @Mixin
    private PauseOptions where = new PauseOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Override
    public void run() {
        String namespace = where.namespace();
        boolean wasPaused = deletePause(namespace);
        if (output.isJson()) {
            output.printJson(KubeJson.object()
                    .put("paused", false)
                    .put("namespace", namespace)
                    .put("wasPaused", wasPaused));
        } else {
            output.println((wasPaused
                            ? "Trimtab is resumed (ConfigMap %s/%s is deleted)"
                            : "Trimtab was not paused (there is no ConfigMap %s/%s)")
                    .formatted(namespace, Pause.NAME));
        }
    }

    private boolean deletePause(String namespace) {
        try (KubeClient kube = where.connect()) {
            kube.object(ApiResource.CONFIG_MAPS, namespace, Pause.NAME).delete();
            return true;
        } catch (KubeException failure) {
            if (failure.isNotFound()) {
                return false;
            }
            throw failure;
        }
    }
}
