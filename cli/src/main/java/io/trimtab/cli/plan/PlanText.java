package io.trimtab.cli.plan;

import io.trimtab.cli.frame.Table;
import io.trimtab.common.action.Action;
import io.trimtab.common.action.Hold;
import java.io.PrintWriter;

/** A plan for people: what would be done, what is held back, and the sum of it. */
final class PlanText {
    private PlanText() {}

    static void print(Plan plan, PrintWriter out) {
        if (!plan.actions().isEmpty()) {
            var table = new Table("SERVICE", "ACTION", "TARGET", "REASON", "DETAIL");
            for (Plan.By<Action> planned : plan.actions()) {
                Action action = planned.item();
                table.row(planned.service(), action.command().type(), action.target().fullName(), action.reason(), action.message());
            }
            table.print(out);
            out.println();
        }
        if (!plan.holds().isEmpty()) {
            var table = new Table("SERVICE", "HELD", "TARGET", "REASON", "DETAIL");
            for (Plan.By<Hold> held : plan.holds()) {
                Hold hold = held.item();
                table.row(held.service(), hold.target().kind(), hold.target().fullName(), hold.reason(), hold.message());
            }
            table.print(out);
            out.println();
        }
        out.println("%d actions and %d holds.".formatted(plan.actions().size(), plan.holds().size()));
    }
}
