package io.trimtab.local.binaries;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;

/** A place to fetch the control plane's programs from. */
interface Source {
    /** Also the name of its folder in the cache. */
    String name();

    /** Puts the programs in {@code folder/bin}. The folder does not exist yet. */
    void install(Path folder, PrintStream progress) throws IOException;
}
