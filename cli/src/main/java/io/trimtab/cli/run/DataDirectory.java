package io.trimtab.cli.run;

import io.trimtab.common.BadInputException;
import io.trimtab.common.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The embedded broker's folder. A marker names its layout, so that an older Trimtab leaves a newer one's data alone. */
record DataDirectory(Path path) {
    private static final String MARKER = "trimtab.format";
    private static final String FORMAT = "1";

    /** Only reads. Whether it is in use is for the broker's lock to say. */
    void check() {
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new BadInputException(
                    "The data directory %s is a file. Choose a folder with --data-dir.".formatted(path));
        }
        try {
            Path marker = path.resolve(MARKER);
            String format = Files.exists(marker) ? Files.readString(marker).strip() : FORMAT;
            if (!format.equals(FORMAT)) {
                throw new BadInputException(
                        ("The data directory %s has format \"%s\", and this Trimtab knows only format %s."
                                        + " Use the version that wrote it, or choose another folder with --data-dir.")
                                .formatted(path, format, FORMAT));
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    /** Call it while holding the broker's lock. */
    void mark() {
        try {
            if (!Files.exists(path.resolve(MARKER))) {
                Path whole = Files.writeString(path.resolve(MARKER + ".new"), FORMAT + "\n");
                Files.move(whole, path.resolve(MARKER), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    private BadInputException unusable(IOException failure) {
        return new BadInputException(
                "Cannot use the data directory %s (%s). Choose a folder that you may write to with --data-dir."
                        .formatted(path, Text.cause(failure)),
                failure);
    }
}
