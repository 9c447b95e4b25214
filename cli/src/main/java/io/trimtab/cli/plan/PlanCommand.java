package io.trimtab.cli.plan;

import io.trimtab.cli.frame.Catalog;
import io.trimtab.cli.frame.ConfigOptions;
import io.trimtab.cli.frame.OutputOptions;
import io.trimtab.cli.frame.SnapshotOptions;
import io.trimtab.common.decide.Service;
import io.trimtab.common.settings.Settings;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "plan", description = "Shows what Trimtab would do now, and why. Only reads, and needs no Kafka.")
public final class PlanCommand implements Runnable {
    @Mixin
    private SnapshotOptions snapshot = new SnapshotOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private ConfigOptions config = new ConfigOptions();

    @Override
    public void run() {
        Settings settings = config.settings();
        List<Service<?>> services = Catalog.deciders(settings);
        Instant now = snapshot.now();
        Plan plan = Plan.of(services, snapshot.read(settings), now);
        if (output.isJson()) {
            output.printJson(PlanJson.of(plan));
        } else {
            PlanText.print(plan, output.out());
        }
    }
}
