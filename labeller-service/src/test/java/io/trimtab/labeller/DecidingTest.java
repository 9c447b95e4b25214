package io.trimtab.labeller;

import static io.trimtab.labeller.Fixtures.change;
import static io.trimtab.labeller.Fixtures.facts;
import static io.trimtab.labeller.Fixtures.node;
import static io.trimtab.labeller.Fixtures.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.trimtab.common.action.Action;
import io.trimtab.common.action.Hold;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.model.Node;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.rules.LabelFamily;
import io.trimtab.common.rules.OwnedLabels;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecidingTest {
    private static final String SMT = "cpu: {threadsPerCore: 2}";

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            no time is fresh       | ""                                 | b1 | ""                               | FactsDiffer
            the limit is fresh     | observedAt: '2026-03-01T11:45:00Z' | b1 | ""                               | FactsDiffer
            the future is fresh    | observedAt: '2026-03-02T00:00:00Z' | b1 | ""                               | FactsDiffer
            past the limit         | observedAt: '2026-03-01T11:44:59Z' | b1 | ""                               | StaleFacts
            the same boot          | bootId: b1                         | b1 | ""                               | FactsDiffer
            another boot           | bootId: b0                         | b1 | ""                               | StaleFacts
            a Node with no boot    | bootId: b0                         | "" | ""                               | FactsDiffer
            skipped                | ""                                 | b1 | annotations: {SKIP: ''}          | SkipNode
            skipped and stale      | bootId: b0                         | b1 | annotations: {SKIP: 'false'}     | SkipNode
            matching, though stale | bootId: b0                         | b1 | labels: {trimtab.io/smt: 'true'} |
            matching and skipped   | ""                                 | b1 | labels: {trimtab.io/smt: 'true'}, annotations: {SKIP: a} |
            """)
    void takesTheFirstRuleThatFits(String name, String facts, String nodeBoot, String metadata, String reason) {
        Decision decision = plan(
                null,
                node("u1", metadata.replace("SKIP", OwnedLabels.SKIP_ANNOTATION), nodeBoot),
                facts(SMT + ", " + facts));

        assertThat(Stream.concat(
                        decision.actions().stream().map(Action::reason),
                        decision.holds().stream().map(Hold::reason)))
                .containsExactlyElementsOf(Stream.ofNullable(reason).toList());
    }

    @Test
    void doesNothingWithOnlyANodeOrOnlyFacts() {
        assertThat(plan(null, node(Map.of("trimtab.io/smt", "true")))).isEqualTo(Decision.NOTHING);
        assertThat(plan(null, facts(SMT))).isEqualTo(Decision.NOTHING);
    }

    @Test
    void leavesOutWhatKubernetesWouldRefuse() {
        Decision decision =
                plan(null, node(Map.of()), facts("libvirt: {arch: arm64, machineTypes: [virt, 'virt (new)']}"));

        assertThat(change(decision).set()).containsOnlyKeys("machine-type.node.kubevirt.io/virt");
        assertThat(decision.holds())
                .extracting(Hold::reason, Hold::message)
                .containsExactly(
                        tuple(
                                "InvalidLabel",
                                "left out 1 label that Kubernetes would refuse: machine-type.node.kubevirt.io/virt (new)=true"));
    }

    @Test
    void removesRetiredAnnotationsOnlyWithLibvirtFacts() {
        String retired = "node-labeller-feature.node.kubernetes.io/cpu-model-Westmere";
        Node node = node("u1", "annotations: {%s: 'true', team: a}".formatted(retired), "");

        assertThat(change(plan(null, node, facts("libvirt: {arch: amd64}"))).removeAnnotations())
                .containsExactly(retired);
        assertThat(change(plan(null, node, facts(SMT))).removeAnnotations()).isEmpty();
    }

    @Test
    void warnsOfAnObsoleteHostModelOnlyWithTheWriteThatLabelsIt() {
        NodeFacts facts = facts("libvirt: {arch: amd64, hostModel: {name: Westmere}}");
        Node labelled = node(Map.of(LabelFamily.OBSOLETE_HOST_MODEL.stem(), "true"));

        assertThat(plan("obsolete-cpu-models=Westmere", node(Map.of()), facts)
                        .actions()
                        .get(0)
                        .notices())
                .singleElement()
                .satisfies(notice -> {
                    assertThat(notice.reason()).isEqualTo("HostModelIsObsolete");
                    assertThat(notice.warning()).isTrue();
                    assertThat(notice.message()).contains("Westmere");
                });
        assertThat(plan("obsolete-cpu-models=Westmere", labelled, facts)
                        .actions()
                        .get(0)
                        .notices())
                .isEmpty();
    }
}
