package io.trimtab.cli.completion;

import static java.util.Objects.requireNonNull;

import io.trimtab.cli.frame.ConfigOptions;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints the completion script for bash and zsh: eval \"$(trimtab completion)\"")
public final class CompletionCommand implements Runnable {
    @Spec
    private @Nullable CommandSpec command;

    @Mixin
    private ConfigOptions config = new ConfigOptions();

    @Override
    public void run() {
        config.settings();
        CommandSpec root = requireNonNull(command).root();
        root.commandLine().getOut().print(AutoComplete.bash(root.name(), root.commandLine()));
    }
}
