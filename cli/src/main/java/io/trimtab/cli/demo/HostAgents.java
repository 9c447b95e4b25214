package io.trimtab.cli.demo;

import io.trimtab.agent.Agent;
import io.trimtab.agent.HostOptions;
import io.trimtab.common.settings.Safety;
import io.trimtab.common.settings.Settings;
import java.time.Clock;
import java.util.function.Consumer;

/** Starts the real node agent on this machine, under a sample node's name. */
record HostAgents(Workspace workspace, Settings settings) implements Consumer<String> {
    @Override
    public void accept(String node) {
        // A dry agent still publishes facts, but never touches this machine's cgroups.
        Settings dry = settings.with(Safety.DRY_RUN, "true");
        workspace
                .start(() -> new Agent(node, new HostOptions().host(dry), dry, Clock.systemUTC()))
                .start();
    }
}
