package io.trimtab.cli.demo;

import static io.trimtab.cli.demo.Samples.SHOP;
import static io.trimtab.cli.demo.Samples.WEB_REPLICAS;

import io.trimtab.common.action.Command;
import io.trimtab.local.Cluster;
import io.trimtab.local.manifest.PodView;
import java.util.List;

/** A recommendation changes, and running pods follow it with no restart. */
final class UpdaterChapter implements Chapter {
    @Override
    public String title() {
        return "updater: pods follow their recommendation, in place";
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        List<PodView> before = cluster.awaitReady(SHOP, "app=web", WEB_REPLICAS);
        String now = before.get(0).request("cpu");
        int millicores = now.equals("500m") ? 250 : 500;
        String wanted = millicores + "m";
        stage.say("shop/web runs %d pods of %s CPU. Its VerticalPodAutoscaler now recommends %s."
                .formatted(WEB_REPLICAS, now, wanted));
        cluster.apply(Samples.webVpa(millicores));

        stage.tell(Command.ResizePod.class, "shop/web-", WEB_REPLICAS);
        stage.verify("the same %d pods run with %s; none was replaced".formatted(WEB_REPLICAS, wanted), () -> {
            List<PodView> after = cluster.pods(SHOP, "app=web");
            return uids(after).equals(uids(before))
                    && after.stream()
                            .allMatch(pod ->
                                    pod.isReady() && pod.runningRequest("cpu").equals(wanted));
        });
    }

    private static List<String> uids(List<PodView> pods) {
        return pods.stream().map(PodView::uid).toList();
    }
}
