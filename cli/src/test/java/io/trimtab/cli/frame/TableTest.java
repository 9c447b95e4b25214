package io.trimtab.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class TableTest {
    private final Table table = new Table("NAME", "DETAIL")
            .row("shop/web-1", "the quick brown fox jumps over the lazy dog and runs far away")
            .row("n1", "short");

    @Test
    void keepsARowOnOneLineWhereThereIsNoTerminal() {
        assertThat(print(table, Integer.MAX_VALUE)).isEqualTo("""
                NAME        DETAIL
                shop/web-1  the quick brown fox jumps over the lazy dog and runs far away
                n1          short
                """);
    }

    @Test
    void wrapsTheLastColumnWithinItself() {
        assertThat(print(table, 56)).isEqualTo("""
                NAME        DETAIL
                shop/web-1  the quick brown fox jumps over the lazy dog
                            and runs far away
                n1          short
                """);
    }

    @Test
    void movesTheLastColumnBelowItsRowInANarrowTerminal() {
        assertThat(print(table, 40)).isEqualTo("""
                NAME
                    DETAIL
                shop/web-1
                    the quick brown fox jumps over the
                    lazy dog and runs far away
                n1
                    short
                """);
    }

    @Test
    void showsControlCharactersAsText() {
        assertThat(print(new Table("A", "B").row("\033[2J", "x\ny"), 80))
                .hasLineCount(2)
                .contains("\\u001b[2J", "x\\u000ay");
    }

    private static String print(Table table, int width) {
        var text = new StringWriter();
        table.print(new PrintWriter(text), width);
        return text.toString();
    }
}
