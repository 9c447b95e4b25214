package io.trimtab.e2e.fault;

import static io.trimtab.e2e.harness.Eventually.eventually;
import static io.trimtab.local.manifest.Manifests.daemonSet;
import static io.trimtab.local.manifest.Manifests.deployment;
import static io.trimtab.local.manifest.Manifests.node;
import static io.trimtab.local.manifest.Manifests.pdb;
import static io.trimtab.local.manifest.Manifests.pod;
import static io.trimtab.local.manifest.Manifests.statefulSet;
import static io.trimtab.local.manifest.Manifests.vpa;
import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.common.Json;
import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.e2e.harness.TestBed;
import io.trimtab.kube.ApiResource;
import io.trimtab.local.Cluster;
import io.trimtab.local.kubelet.Cue;
import io.trimtab.local.manifest.PodView;
import io.trimtab.local.manifest.WorkloadManifest;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The work that each fault interrupts: two workloads get a new size, while one node's agent is down. */
final class Rollout {
    static final List<String> NODES = List.of("n1", "n2", "n3", "n4", "n5", "n6");
    static final String FAILING_NODE = "n1";
    static final String KEPT_LABEL = "trimtab.io/numa-cells";

    /** Lets 4 of web's 7 pods be down, and 2 of db's 3, where its PodDisruptionBudget allows only 1. */
    static final String TOLERANCE = "0.7";

    private static final String SHOP = "shop";
    private static final WorkloadManifest WEB =
            deployment(SHOP, "web").replicas(7).requests("cpu=100m").cue(Cue.READY_AFTER_MS, "1500");
    private static final WorkloadManifest DB =
            statefulSet(SHOP, "db").replicas(3).requests("cpu=100m").cue(Cue.READY_AFTER_MS, "500");
    private static final int PODS = 10;

    private final TestBed bed;
    private final Cluster cluster;
    private int millicores = 100;
    private Instant began;

    Rollout(TestBed bed) {
        this.bed = bed;
        this.cluster = bed.cluster();
        bed.vpaAdmission();
        NODES.forEach(name -> cluster.apply(node(name)));
        cluster.apply(daemonSet("agents", "katalyst-agent").toleratesAll(), WEB, DB, pdb(DB, 2));
        cluster.awaitReady("agents", "", NODES.size());
        cluster.awaitReady(SHOP, "", PODS);
    }

    /** What the nodes' agents would publish. */
    static List<Message> facts() {
        JsonNode spec = Json.MAPPER.readTree("""
                {"cpu": {"threadsPerCore": 2}, "cells": [{"id": 0, "cpus": "0-7"}]}""");
        return NODES.stream()
                .map(name -> Message.of(
                        Topic.NODE_FACTS,
                        Kinds.NODE_FACTS,
                        name,
                        new NodeFacts(name, Json.MAPPER.treeToValue(spec, NodeFacts.Spec.class))))
                .toList();
    }

    void watchedBy(Witness witness) {
        witness.neverFewerReady(SHOP, "web", 3);
        witness.neverFewerReady(SHOP, "db", 2);
        witness.always(
                ApiResource.NODES,
                "lost a label",
                node -> node.at("/metadata/labels").has(KEPT_LABEL));
        witness.always(
                ApiResource.CNRS,
                "was tainted with its agent up",
                cnr -> cnr.at("/spec/taints").isEmpty()
                        || cnr.at("/metadata/name").asString().equals(FAILING_NODE));
    }

    /** Returns in the middle of it, once the first pod has been evicted. */
    void begin() {
        cluster.apply(
                pod("jobs", "spot").reclaimed().onNode(FAILING_NODE),
                pod("jobs", "safe").reclaimed().onNode("n2"));
        began = Instant.now();
        millicores += 10;
        cluster.failReadiness(agentOn(FAILING_NODE));
        Stream.of(WEB, DB)
                .forEach(workload ->
                        cluster.apply(vpa(workload).mode("Recreate").recommends("cpu=" + millicores + "m")));
        eventually(() -> assertThat(evictions()).isNotEmpty());
    }

    /** Waits for the state that a run without faults reaches, by the same evictions, and lets the agent recover. */
    void finish() {
        eventually(this::assertResized);
        eventually(
                () -> assertThat(cluster.taints(ApiResource.CNRS, FAILING_NODE)).hasSize(1));
        eventually(
                () -> assertThat(cluster.pods("jobs")).extracting(PodView::name).containsExactly("safe"));
        cluster.recover(agentOn(FAILING_NODE));
        eventually(
                () -> assertThat(cluster.taints(ApiResource.CNRS, FAILING_NODE)).isEmpty());
        assertThat(evictions()).as("one eviction for each pod at most").hasSizeLessThanOrEqualTo(PODS);
    }

    void assertResized() {
        assertThat(cluster.pods(SHOP))
                .hasSize(PODS)
                .allMatch(pod -> pod.isReady() && pod.request("cpu").equals(millicores + "m"));
    }

    List<String> evictions() {
        return bed.audit().changedSince(began, "pods/eviction").stream()
                .filter(target -> target.startsWith(SHOP + "/"))
                .toList();
    }

    PodView agentOn(String node) {
        return cluster.pods("agents").stream()
                .filter(pod -> pod.node().equals(node))
                .findFirst()
                .orElseThrow();
    }
}
