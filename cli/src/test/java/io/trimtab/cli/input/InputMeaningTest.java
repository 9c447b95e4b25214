package io.trimtab.cli.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trimtab.common.model.Api;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Node;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Selector;
import io.trimtab.common.model.Workload;
import io.trimtab.common.view.View;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InputMeaningTest {
    private static final String ROLLOUT = """
            {apiVersion: example.com/v1, kind: Rollout, metadata: {name: web}, spec: {size: 3}, status: {picks: app=web}}
            """;
    private static final String ROLLOUT_CRD = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: rollouts.example.com}
            spec:
              group: example.com
              names: {kind: Rollout, plural: rollouts}
              versions: [{name: v1, subresources: {scale: {specReplicasPath: .spec.size, labelSelectorPath: .status.picks}}}]
            """;

    private final Inputs inputs = new Inputs();

    @Test
    void scalarsStayTheTextThatWasWritten() {
        View view = inputs.read("""
                apiVersion: v1
                kind: Node
                metadata:
                  name: 010
                  creationTimestamp: 2026-03-01 10:00:00+02:00
                  labels: {version: 1.10, id: 1e9, country: NO, day: 2026-03-01, none: "null"}
                spec: {unschedulable: yes}
                status: {conditions: [{type: Ready, status: True}]}
                ---
                {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: v}, spec: {updatePolicy: {updateMode: Off}}}
                """);

        Node node = view.get(Kinds.NODE, "010");
        assertThat(node.labels())
                .isEqualTo(
                        Map.of("version", "1.10", "id", "1e9", "country", "NO", "day", "2026-03-01", "none", "null"));
        assertThat(node.created()).isEqualTo("2026-03-01T08:00:00Z");
        assertThat(node.ready()).isTrue();
        assertThat(node.unschedulable()).isTrue();
        assertThat(view.all(Kinds.VPA)).singleElement().asString().contains("=Off");
    }

    @Test
    void theLaterOfTwoWinsWhateverItsUid() {
        View view = inputs.read("""
                {apiVersion: v1, kind: Pod, metadata: {name: a, uid: old}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: other}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: default, uid: new}}
                """);

        assertThat(view.all(Kinds.POD)).extracting(Pod::id).containsExactlyInAnyOrder("default/a/new", "other/a/");
        assertThat(inputs.warnings)
                .containsExactly("warning: stdin:5: Pod default/a: is given twice; this later one wins");
    }

    @Test
    void manyRepeatsAreCounted() {
        inputs.read("---\n{apiVersion: v1, kind: Node, metadata: {name: n}}\n".repeat(101));

        assertThat(inputs.warnings).hasSize(11).last().asString().contains("90 more objects");
    }

    @Test
    void aCustomKindHasAScaleEvenIfItsCrdComesLater() {
        View view = inputs.read(ROLLOUT + "---\n" + ROLLOUT_CRD);

        assertThat(view.all(Kinds.WORKLOAD))
                .containsExactly(new Workload("default", "Rollout", "web", "", null, Selector.parse("app=web"), 3));
        assertThat(inputs.warnings).isEmpty();
    }

    @Test
    void aCustomObjectIsCheckedAtItsOwnLine() {
        assertThatThrownBy(() -> inputs.read("\n" + ROLLOUT.replace("3", "\n  many") + "---\n" + ROLLOUT_CRD))
                .hasMessage("stdin:3: Rollout default/web: spec.size: \"many\" is not a whole number");
    }

    @Test
    void unknownKindsAreCountedInOneLine() {
        inputs.read(ROLLOUT + """
                ---
                {apiVersion: v1, kind: ServiceList, items: [{metadata: {name: a}}, {metadata: {name: b}}]}
                ---
                {apiVersion: example.com/v1, items: [milk, eggs], kind: Basket, metadata: {name: mine}}
                ---
                {apiVersion: example.com/v1, kind: Node, metadata: {name: lookalike}}
                """);

        assertThat(inputs.warnings)
                .containsExactly(
                        "skipped 5 objects that Trimtab does not read: 2 Service, 1 Basket, 1 Node, 1 Rollout");
    }

    @Test
    void aCnrShowsThatItsApiIsServed() {
        assertThat(inputs.read(ROLLOUT).get(Kinds.API, Api.CNR)).isNull();
        assertThat(inputs.read(
                                "{apiVersion: node.katalyst.kubewharf.io/v1alpha1, kind: CustomNodeResource, metadata: {name: n}}")
                        .get(Kinds.API, Api.CNR)
                        .legacyTaints())
                .isFalse();
    }
}
