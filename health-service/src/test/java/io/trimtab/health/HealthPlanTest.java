package io.trimtab.health;

import static io.trimtab.health.Fleet.NOW;
import static io.trimtab.health.Fleet.RECLAIMED;
import static io.trimtab.health.Fleet.agent;
import static io.trimtab.health.Fleet.cnr;
import static io.trimtab.health.Fleet.job;
import static io.trimtab.health.Fleet.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trimtab.common.BadInputException;
import io.trimtab.common.action.Command;
import io.trimtab.common.action.Hold;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.decide.Snapshot;
import io.trimtab.common.model.Api;
import io.trimtab.common.model.Stored;
import io.trimtab.common.model.Taint;
import io.trimtab.common.model.Unknown;
import io.trimtab.common.rules.HealthTaints;
import io.trimtab.common.view.Store;
import io.trimtab.testing.Manifests;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthPlanTest {
    private Store view = Manifests.view(Fleet.healthy(3));

    @ParameterizedTest(name = "down for {0}")
    @CsvSource({"10m, '', GracePeriod", "10m1s, 'TaintCnr n1;EvictPod jobs/job-n1', ''"})
    void actsOnlyOnceThePeriodIsPast(String downFor, String actions, String holds) {
        put(agent("n1", false, downFor), job("n1", RECLAIMED));

        assertPlan("", actions, holds);
    }

    @ParameterizedTest(name = "{1} of {0} at {2}")
    @CsvSource({
        "15, 3, 0.2, false",
        "14, 3, 0.2, true",
        "3, 2, 0.2, false",
        "2, 2, 1, true",
        "1, 1, 0.2, true",
        "100, 29, 0.29, false"
    })
    void theBreakerOpensWhenTooManyAreDown(int nodes, int down, String threshold, boolean open) {
        view = Manifests.view(Fleet.healthy(nodes));
        IntStream.rangeClosed(1, down).forEach(i -> put(agent("n" + i, false, "1h")));

        Decision plan = plan("taint-threshold=" + threshold);

        assertThat(plan.actions()).hasSize(open ? 0 : down);
        assertThat(plan.holds())
                .hasSize(open ? down : 0)
                .allMatch(hold -> hold.reason().equals("TaintBreakerOpen")
                        && hold.message().contains(down + " of " + nodes));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a configured mark  | annotations: {tier: spot}                                                         | true  | ''
            a conflict         | annotations: {tier: spot, katalyst.kubewharf.io/qos_level: shared_cores}          | false | ''
            a label            | labels: {tier: spot}                                                              | false | ''
            terminating        | annotations: {tier: spot}, deletionTimestamp: "2026-03-01T11:59:00Z"              | false | ''
            a mirror           | annotations: {tier: spot, kubernetes.io/config.mirror: abc}                       | false | ''
            a daemon           | annotations: {tier: spot}, ownerReferences: [{kind: DaemonSet, controller: true}] | false | ''
            a platform pod     | annotations: {tier: spot}, labels: {app.starlingx.io/component: platform}         | false | PlatformPod
            one that opted out | annotations: {tier: spot, trimtab.io/do-not-disrupt: "true"}                      | true  | ''
            """)
    void evictsOnlyReclaimedPodsThatMayGo(String name, String metadata, boolean evicted, String holds) {
        put(agent("n1", false, "1h"), cnr("n1", HealthTaints.CNR), job("n1", metadata));

        assertPlan("reclaimed-annotations=tier=spot", evicted ? "EvictPod jobs/job-n1" : "", holds);
    }

    @Test
    void severalPodsCountFromTheLatestAndOneReadyPodIsEnough() {
        put(
                agent("n1", false, "1h"),
                agent("next", "n1", false, "1m"),
                agent("n2", false, "1h"),
                agent("other", "n2", true, "1m"));

        assertPlan("", "", "GracePeriod");
    }

    @Test
    void aNewNodeGetsItsCnrBeforeItsTaintAndEvictionsDoNotWait() {
        put(node("n4"), job("n4", RECLAIMED));

        assertPlan("", "CreateCnr n4;EvictPod jobs/job-n4", "");
    }

    @Test
    void aTaintIsLiftedInEitherFormButNotDuringTheGracePeriodAndNotIfForeign() {
        put(
                cnr("n1", HealthTaints.LEGACY_CNR),
                cnr("n2", HealthTaints.CNR),
                agent("n2", false, "1m"),
                cnr("n3", new Taint(HealthTaints.CNR.key(), null, "NoSchedule", "shared_cores")));

        assertPlan("", "UntaintCnr n1", "GracePeriod");
    }

    @Test
    void anOldCrdGetsTheOldTaint() {
        put(new Api(Api.CNR, "", "", "", List.of("v1alpha1"), null, true), agent("n1", false, "1h"));

        assertThat(plan("").actions())
                .singleElement()
                .extracting(action -> ((Command.TaintCnr) action.command()).taint())
                .isEqualTo(HealthTaints.LEGACY_CNR);
    }

    @Test
    void withoutKatalystTheDefaultsDoNothing() {
        view = Manifests.view(List.of(node("n1"), job("n1", RECLAIMED)));

        assertPlan("", "", "");
    }

    @Test
    void theNodeTaintHandlerTaintsNeverEvictsAndClearsOrphans() {
        put(
                agent("n1", false, "1h"),
                job("n1", RECLAIMED),
                node("n2", HealthTaints.forAgent("cni")),
                node("n3", HealthTaints.forAgent("retired")));

        assertPlan(
                "agents.cni.selector=app=katalyst-agent;agents.cni.handler=node-taint",
                "TaintNode n1;UntaintNode n2;UntaintNode n3",
                "");
    }

    @Test
    void aPlugInIsFoundByNameAndCannotEvictTheAgent() {
        put(agent("n1", false, "1h"), job("n1", "labels: {}"));

        assertPlan(
                "agents.gpu.selector=app=katalyst-agent;agents.gpu.handler=quarantine",
                "TaintNode n1;EvictPod jobs/job-n1",
                "");
    }

    @Test
    void aPodThatCannotBeReadMightBeTheAgent() {
        put(agent("n1", false, "1h"), new Unknown("Pod", "n1", "agents/odd/u", "bad"));

        assertPlan("", "", "InvalidObject;InvalidObject");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            agents.cni.handler=node-taint                | agents.cni.selector: an agent needs a selector
            agents.cni.selector=app in                   | is not a label selector
            agents.cni.selector=a;agents.cni.handler=gen | "gen" is not one of generic, node-taint
            agents.C_I.selector=a                        | "C_I" is not a DNS label
            taint-threshold=1.5                          | from 0 to 1
            evict-qps=0                                  | above 0
            unhealthy-period=10                          | is not a duration
            """)
    void refusesBadSettings(String values, String message) {
        assertThatThrownBy(() -> HealthService.from(Fleet.settings(values)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private void put(Stored... objects) {
        Stream.of(objects).forEach(view::put);
    }

    private Decision plan(String settings) {
        return new Snapshot(view).plan(HealthService.from(Fleet.settings(settings)), NOW);
    }

    private void assertPlan(String settings, String actions, String holds) {
        Decision plan = plan(settings);
        assertThat(plan.actions().stream().map(Fleet::brief).collect(Collectors.joining(";")))
                .isEqualTo(actions);
        assertThat(plan.holds().stream().map(Hold::reason).collect(Collectors.joining(";")))
                .isEqualTo(holds);
    }
}
