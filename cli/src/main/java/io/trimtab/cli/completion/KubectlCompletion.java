package io.trimtab.cli.completion;

import static java.util.Objects.requireNonNull;

import io.trimtab.cli.frame.Catalog;
import io.trimtab.common.settings.Setting;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Answers kubectl's question to a plugin: candidates for the last word, one a line, and then a directive. */
@Command(name = "__complete", hidden = true)
public final class KubectlCompletion implements Runnable {
    private static final String OFFER_FILES = ":0";
    private static final String NO_FILES = ":4";

    @Spec
    private @Nullable CommandSpec self;

    @Parameters
    private List<String> words = new ArrayList<>();

    @Override
    public void run() {
        CommandSpec root = requireNonNull(self).root();
        String typed = words.isEmpty() ? "" : words.get(words.size() - 1);
        CommandSpec command = words.size() > 1 && root.subcommands().containsKey(words.get(0))
                ? root.subcommands().get(words.get(0)).getCommandSpec()
                : root;
        OptionSpec before = words.size() > 1 ? command.optionsMap().get(words.get(words.size() - 2)) : null;
        OptionSpec awaitingValue = before != null && before.arity().min() > 0 ? before : null;
        PrintWriter out = root.commandLine().getOut();
        (awaitingValue == null ? names(command) : values(awaitingValue))
                .filter(word -> word.startsWith(typed))
                .sorted()
                .forEach(out::println);
        out.println(
                awaitingValue != null && awaitingValue.auxiliaryTypes()[0].equals(Path.class) ? OFFER_FILES : NO_FILES);
    }

    private static Stream<String> names(CommandSpec command) {
        Stream<String> subcommands = command.subcommands().values().stream()
                .filter(sub -> !sub.getCommandSpec().usageMessage().hidden())
                .map(sub -> sub.getCommandName());
        return Stream.concat(
                subcommands,
                command.options().stream().filter(option -> !option.hidden()).map(OptionSpec::longestName));
    }

    private static Stream<String> values(OptionSpec option) {
        if (option.longestName().equals("--set")) {
            return Catalog.settings().stream().map(Setting::key).filter(key -> !key.contains("*"));
        }
        return option.type().isEnum()
                ? Stream.of(option.type().getEnumConstants()).map(Object::toString)
                : Stream.empty();
    }
}
