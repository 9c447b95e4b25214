package io.trimtab.cli.input;

import io.trimtab.common.project.KeptAnnotations;
import io.trimtab.common.project.Projector;
import io.trimtab.common.view.View;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads text as {@code -f -} does. */
final class Inputs {
    static final Projector PROJECTOR = new Projector(new KeptAnnotations(List.of()), "default");

    final List<String> warnings = new ArrayList<>();

    View read(String text) {
        return read(text.getBytes(StandardCharsets.UTF_8));
    }

    View read(byte[] bytes) {
        return read(new ByteArrayInputStream(bytes));
    }

    View read(InputStream in) {
        return InputFiles.read(List.of(Path.of("-")), in, PROJECTOR, warnings::add);
    }

    /** JSON that is easier on the eye in Java source. */
    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
