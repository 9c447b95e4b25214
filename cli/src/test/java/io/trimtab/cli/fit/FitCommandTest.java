package io.trimtab.cli.fit;

import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.cli.Trimtab;
import io.trimtab.common.Json;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FitCommandTest {
    private static final String NODE = """
            {apiVersion: v1, kind: Node, metadata: {name: %s}, status: {allocatable: {cpu: 32, memory: 64Gi}}}
            ---
            """;
    private static final String REPORT = """
            apiVersion: topology.node.k8s.io/v1alpha2
            kind: NodeResourceTopology
            metadata: {name: %s}
            topologyPolicies: [SingleNUMANodeContainerLevel]
            zones:
            - {name: node-0, type: Node, resources: [{name: cpu, capacity: 16, allocatable: 16, available: 2}]}
            - {name: node-1, type: Node, resources: [{name: cpu, capacity: 16, allocatable: 16, available: %d}]}
            ---
            """;
    private static final String POD = """
            apiVersion: v1
            kind: Pod
            metadata: {name: %s, namespace: shop}
            spec: {nodeName: '%s', containers: [{name: app, resources: {limits: {cpu: %d, memory: 1Gi}}}]}
            ---
            """;
    private static final String CLUSTER = NODE.formatted("busy")
            + NODE.formatted("plain")
            + NODE.formatted("roomy")
            + REPORT.formatted("busy", 5)
            + REPORT.formatted("roomy", 14)
            + POD.formatted("starting", "roomy", 4)
            + POD.formatted("router", "", 8);

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void drawsEachNodesCellsBestFirst() {
        assertThat(fit("--pod", "shop/router")).isZero();

        assertThat(out.toString()).isEqualToNormalizingNewlines("""
                shop/router fits 2 of 3 nodes.

                roomy: fits in cell 1, score 10 (policy single-numa-node, container scope)
                  cell 0   cpu  [############################....]  14 used, 2 free
                  cell 1   cpu  [####========++++++++++++++++....]  2 used, 4 reserved, 8 this pod, 2 free

                plain: fits with no alignment, score 0 (no NUMA report)

                busy: does not fit (policy single-numa-node, container scope)
                  container app needs 8 cpu in one cell; the best has 5
                  cell 0   cpu  [############################....]  14 used, 2 free
                  cell 1   cpu  [######################..........]  11 used, 5 free

                # used   = reserved for pods in flight   + this pod   . free
                """);
    }

    @Test
    void printsJson() {
        assertThat(fit("--pod", "shop/router", "-o", "json")).isZero();

        assertThat(Json.MAPPER.readTree(out.toString())).isEqualTo(Json.MAPPER.readTree("""
                {"pod": "shop/router", "nodes": {
                  "busy": {"fits": false, "message": "container app needs 8 cpu in one cell; the best has 5"},
                  "plain": {"fits": true, "score": 0, "cells": []},
                  "roomy": {"fits": true, "score": 10, "cells": [1]}}}"""));
    }

    @ParameterizedTest
    @CsvSource({
        "shop/nobody, There is no pod shop/nobody",
        "router, There is no pod default/router",
        "a/b/c, --pod takes NS/NAME"
    })
    void aPodThatIsNotThereIsBadInput(String pod, String message) {
        assertThat(fit("--pod", pod)).isEqualTo(2);

        assertThat(out.toString()).isEmpty();
        assertThat(err.toString()).contains(message);
    }

    private int fit(String... arguments) {
        String[] all =
                Stream.concat(Stream.of("fit", "-f", "-"), Stream.of(arguments)).toArray(String[]::new);
        return Trimtab.execute(
                new ByteArrayInputStream(CLUSTER.getBytes(StandardCharsets.UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                all);
    }
}
