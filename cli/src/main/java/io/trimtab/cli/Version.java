package io.trimtab.cli;

import java.util.Objects;
import picocli.CommandLine.IVersionProvider;

/** The version that the build wrote into the jar's manifest. */
final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
        return new String[] {
            "trimtab "
                    + Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "(unpackaged)")
        };
    }
}
