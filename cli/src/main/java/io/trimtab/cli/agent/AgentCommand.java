package io.trimtab.cli.agent;

import io.trimtab.agent.AgentOptions;
import io.trimtab.cli.frame.ConfigOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "agent", description = AgentOptions.DESCRIPTION)
public final class AgentCommand implements Runnable {
    @Mixin
    private AgentOptions agent = new AgentOptions();

    @Mixin
    private ConfigOptions config = new ConfigOptions();

    @Override
    public void run() {
        agent.run(config.settings(), config.springProperties());
    }
}
