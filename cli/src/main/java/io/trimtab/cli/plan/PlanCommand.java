package io.trimtab.cli.plan;

import io.trimtab.cli.frame.Catalog;
import io.trimtab.cli.frame.ConfigOptions;
import io.trimtab.cli.frame.Exit;
import io.trimtab.cli.frame.OutputOptions;
import io.trimtab.cli.frame.SnapshotOptions;
import io.trimtab.common.Text;
import io.trimtab.common.decide.Service;
import io.trimtab.common.settings.Settings;
import io.trimtab.watcher.ClusterReader;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "plan", description = "Shows what Trimtab would do now, and why. Only reads, and needs no Kafka.")
public final class PlanCommand implements Callable<Integer> {
    @Mixin
    private SnapshotOptions snapshot = new SnapshotOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private ConfigOptions config = new ConfigOptions();

    @Override
    public Integer call() {
        Settings settings = config.settings();
        List<Service<?>> services = Catalog.deciders(settings);
        Instant now = snapshot.now();
        ClusterReader.Reading reading = snapshot.readWhatIsAllowed(settings);
        Plan plan = Plan.of(services, reading.store(), reading.unread().keySet(), now);
        reading.unread().values().stream()
                .distinct()
                .forEach(cause -> output.err().println(Text.printable(cause)));
        if (output.isJson()) {
            output.printJson(PlanJson.of(plan));
        } else {
            PlanText.print(plan, output.out());
        }
        return plan.leftOut().isEmpty() ? Exit.DONE : Exit.FAILED;
    }
}
