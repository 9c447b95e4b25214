package io.trimtab.cli.explain;

import io.trimtab.cli.frame.ConfigOptions;
import io.trimtab.cli.frame.OutputOptions;
import io.trimtab.common.BadInputException;
import io.trimtab.console.api.Subject;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description =
                "Shows what was decided for a pod, node or VPA, what became of it, and why nothing is being done now.")
public final class ExplainCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "KIND", description = "pod, node or vpa.")
    private String kind = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "NAMESPACE/NAME for a pod or VPA. A pod may be gone.")
    private String name = "";

    @Option(
            names = "--url",
            paramLabel = "URL",
            order = 10,
            description = "A running Trimtab's console; ${DEFAULT-VALUE} unless given.")
    private String url = "http://127.0.0.1:8080";

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private ConfigOptions config = new ConfigOptions();

    @Override
    public void run() {
        // None is read, but a wrong one is refused as by every command.
        config.settings();
        String subject = subjectKind();
        if (subject.equals(Subject.NODE) ? name.isEmpty() : !name.matches("(?s)[^/]+/.+")) {
            throw new BadInputException("\"%s\" does not name a %s; give %s."
                    .formatted(name, subject, subject.equals(Subject.NODE) ? "its name" : "NAMESPACE/NAME"));
        }
        ConsoleClient.Answer answer = new ConsoleClient(url).explain(subject, name);
        if (output.isJson()) {
            output.printJson(answer.json());
        } else {
            new ExplanationText(answer.explanation(), output.out()).print();
        }
    }

    /** Also takes kubectl's other spellings. */
    private String subjectKind() {
        return switch (kind.toLowerCase(Locale.ROOT)) {
            case "pod", "pods", "po" -> Subject.POD;
            case "node", "nodes", "no" -> Subject.NODE;
            case "vpa", "vpas", "verticalpodautoscaler", "verticalpodautoscalers" -> Subject.VPA;
            default ->
                throw new BadInputException(
                        "\"%s\" is not a kind that can be explained; use pod, node or vpa.".formatted(kind));
        };
    }
}
