package io.trimtab.cli.frame;

import java.io.InputStream;
import picocli.CommandLine.Model.CommandSpec;

/** Implemented by the root command, since picocli hands commands their output streams only. */
public interface StandardInput {
    InputStream stream();

    static InputStream of(CommandSpec command) {
        return ((StandardInput) command.root().userObject()).stream();
    }
}
