package io.trimtab.agent.facts;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads {@code /proc/cpuinfo} a line at a time: on a large host it runs to megabytes. */
final class CpuInfo {
    private static final Pattern FLAGS_LINE = Pattern.compile("(?:flags|Features|features)\\s*:(.*)", Pattern.DOTALL);
    private static final Pattern WORD = Pattern.compile("\\S+");
    private static final int LONGEST_LINE = 1 << 16;

    private CpuInfo() {}

    /** The flags that every processor has, sorted. */
    static Optional<List<String>> commonFlags(InputStream file) throws IOException {
        var input = new BufferedInputStream(file);
        var line = new StringBuilder();
        Set<String> common = null;
        boolean blank = true;
        for (int next = input.read(); next >= 0; next = input.read()) {
            blank &= Character.isWhitespace(next);
            if (next == '\n') {
                common = narrowed(common, line);
                line.setLength(0);
            } else if (line.append((char) next).length() > LONGEST_LINE) {
                throw new IllegalArgumentException("has a line longer than 64 KiB");
            }
        }
        if (blank || !line.isEmpty()) {
            throw new IllegalArgumentException(blank ? "empty" : "cut short");
        }
        if (common == null) {
            throw new IllegalArgumentException("lists no CPU flags");
        }
        return Optional.of(common.stream().sorted().toList());
    }

    private static @Nullable Set<String> narrowed(@Nullable Set<String> common, CharSequence line) {
        Matcher flags = FLAGS_LINE.matcher(line);
        if (!flags.matches()) {
            return common;
        }
        return WORD.matcher(flags.group(1))
                .results()
                .map(word -> word.group())
                .filter(flag -> common == null || common.contains(flag))
                .collect(Collectors.toSet());
    }
}
