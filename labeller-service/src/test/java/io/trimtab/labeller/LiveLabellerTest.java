package io.trimtab.labeller;

import static io.trimtab.labeller.Fixtures.facts;
import static io.trimtab.labeller.Fixtures.kubeVirt;
import static io.trimtab.labeller.Fixtures.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.common.action.Command;
import io.trimtab.common.action.Hold;
import io.trimtab.common.bus.Codec;
import io.trimtab.common.decide.Rules;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.KubeVirt;
import io.trimtab.common.model.Node;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.Pause;
import io.trimtab.common.model.Stored;
import io.trimtab.common.settings.Settings;
import io.trimtab.testing.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules on the real runtime. */
class LiveLabellerTest {
    private static final Map<String, String> MODEL_LABELS =
            Map.of("cpu-model.node.kubevirt.io/qemu64", "true", "cpu-model-migration.node.kubevirt.io/qemu64", "true");
    private static final NodeFacts QEMU64 = facts("libvirt: {arch: amd64, usableModels: [qemu64]}");
    private static final KubeVirt ALLOWING_QEMU64 = kubeVirt("virt", "obsoleteCPUModels: {kvm32: true}");
    private static final byte[] GARBAGE = Codec.encodeInvalid("it is garbled");

    private final Rig<Rules> rig = new Rig<>(LabellerService.from(Settings.DEFAULTS), Settings.DEFAULTS, 3);

    @Test
    void putsBackARemovedLabelWithNoTimePassing() {
        rig.put(node(Map.of()), ALLOWING_QEMU64, QEMU64).start(2);
        assertThat(changes()).hasSize(1);
        rig.put(node(MODEL_LABELS));
        assertThat(changes()).isEmpty();

        rig.put(node(Map.of()));

        assertThat(changes()).singleElement().extracting(Command.LabelNode::set).isEqualTo(MODEL_LABELS);
    }

    @Test
    void followsTheKubeVirtObjectAsItComesAndGoes() {
        rig.put(node(Map.of()), QEMU64).start(1);
        assertThat(changes()).isEmpty();

        rig.put(ALLOWING_QEMU64);
        assertThat(changes()).singleElement().extracting(Command.LabelNode::set).isEqualTo(MODEL_LABELS);

        rig.put(node(MODEL_LABELS)).delete(ALLOWING_QEMU64);
        assertThat(changes()).flatExtracting(Command.LabelNode::remove).hasSameElementsAs(MODEL_LABELS.keySet());
    }

    @ParameterizedTest
    @ValueSource(strings = {"KubeVirt", "Node", "NodeFacts"})
    void stripsNothingForWhatCannotBeRead(String kind) {
        List<Stored> objects = List.of(node(MODEL_LABELS), ALLOWING_QEMU64, QEMU64);
        rig.put(objects).start(1);

        rig.putRaw(
                objects.stream()
                        .filter(object -> Kinds.of(object).name().equals(kind))
                        .findFirst()
                        .orElseThrow(),
                GARBAGE);

        assertThat(changes()).isEmpty();
        assertThat(rig.holds())
                .singleElement()
                .satisfies(hold -> assertThat(hold.message()).contains(kind, "it is garbled"));
        rig.put(objects);
        assertThat(changes()).isEmpty();
        assertThat(rig.holds()).isEmpty();
    }

    @Test
    void waitsForTheKubeVirtObjectToBeListed() {
        rig.watcher(true, Map.of("KubeVirt", "not listed yet"))
                .put(node(MODEL_LABELS), QEMU64)
                .start(1);

        assertThat(changes()).isEmpty();
    }

    @Test
    void givesAnEarlierNodesFactsToNoNewNodeEvenAfterARestart() {
        Node first = node("u1", "creationTimestamp: '2026-03-01T11:58:30Z', labels: {trimtab.io/smt: 'true'}", "");
        rig.put(first, facts("observedAt: '2026-03-01T11:58:00Z', cpu: {threadsPerCore: 2}"))
                .start(1)
                .delete(first)
                .start(1);

        rig.put(node("u2", "creationTimestamp: '2026-03-01T11:59:00Z'", ""));
        assertThat(changes()).isEmpty();
        assertThat(rig.holds()).extracting(Hold::reason).containsExactly("StaleFacts");

        rig.put(facts("observedAt: '2026-03-01T12:00:00Z', cpu: {threadsPerCore: 1}"));
        assertThat(changes())
                .singleElement()
                .extracting(Command.LabelNode::set)
                .isEqualTo(Map.of("trimtab.io/smt", "false"));
    }

    @Test
    void labelsANodeThatRegistersAgainInTheSameBoot() {
        rig.put(
                        node("u1", "labels: {trimtab.io/smt: 'true'}", "b1"),
                        facts("observedAt: '2026-03-01T11:58:00Z', bootId: b1, cpu: {threadsPerCore: 2}"))
                .start(1);

        rig.put(node("u2", "creationTimestamp: '2026-03-01T11:59:00Z'", "b1"));

        assertThat(changes()).hasSize(1);
    }

    @Test
    void dropsAPausedChangeOnceItsFactsAreStale() {
        rig.put(
                        new Pause("upgrade", null),
                        node(Map.of()),
                        facts("observedAt: '2026-03-01T11:45:10Z', cpu: {threadsPerCore: 2}"))
                .start(1);
        assertThat(rig.holds()).extracting(Hold::reason).containsExactly("Paused");

        rig.advance(Duration.ofSeconds(11));

        assertThat(rig.holds()).extracting(Hold::reason).containsExactly("StaleFacts");
    }

    private List<Command.LabelNode> changes() {
        return rig.takeOrders().stream()
                .map(order -> (Command.LabelNode) order.action().command())
                .toList();
    }
}
