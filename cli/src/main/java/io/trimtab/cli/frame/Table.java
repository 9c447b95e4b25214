package io.trimtab.cli.frame;

import io.trimtab.common.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Aligned columns of text that may come from the cluster. On a terminal the last column wraps; elsewhere a row stays on one
 * line, for grep.
 */
public final class Table {
    private static final int GAP = 2;
    /** A longer cell pushes its own row out of line, not every row. */
    private static final int WIDEST_COLUMN = 63;
    /** With less room than this, the last column goes below its row. */
    private static final int NARROWEST_WRAP = 40;

    private static final int HANGING_INDENT = 4;

    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        rows.add(List.of(headings));
    }

    /** One cell for each heading. */
    public Table row(String... cells) {
        rows.add(Stream.of(cells).map(Text::printable).toList());
        return this;
    }

    /** Wraps at {@code COLUMNS}, which the launcher sets when standard output is a terminal. */
    public void print(PrintWriter out) {
        String columns = Objects.requireNonNullElse(System.getenv("COLUMNS"), "");
        print(out, columns.matches("[1-9]\\d{1,3}") ? Integer.parseInt(columns) : Integer.MAX_VALUE);
    }

    void print(PrintWriter out, int width) {
        int last = rows.get(0).size() - 1;
        int[] widths = IntStream.range(0, last)
                .map(column -> Math.min(WIDEST_COLUMN, widest(column)) + GAP)
                .toArray();
        int start = IntStream.of(widths).sum();
        int indent = width - start >= Math.min(NARROWEST_WRAP, widest(last)) ? start : HANGING_INDENT;
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int column = 0; column < last; column++) {
                line.append(row.get(column))
                        .append(" "
                                .repeat(Math.max(
                                        GAP, widths[column] - row.get(column).length())));
            }
            String below = "\n" + " ".repeat(indent);
            String wrapped = String.join(below, wrap(row.get(last), Math.max(1, width - indent)));
            out.append((indent == start ? line + wrapped : line.toString().stripTrailing() + below + wrapped)
                            .stripTrailing())
                    .append('\n');
        }
        out.flush();
    }

    private int widest(int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
    }

    /** Breaks at spaces only, so that a name can still be copied whole. */
    private static List<String> wrap(String text, int width) {
        var lines = new ArrayList<String>();
        String rest = text;
        while (rest.length() > width) {
            int before = rest.lastIndexOf(' ', width);
            int space = before > 0 ? before : rest.indexOf(' ', width);
            if (space < 0) {
                break;
            }
            lines.add(rest.substring(0, space));
            rest = rest.substring(space + 1);
        }
        lines.add(rest);
        return lines;
    }
}
