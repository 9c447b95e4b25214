package io.trimtab.e2e.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trimtab.e2e.harness.Eventually;
import io.trimtab.e2e.harness.TestBed;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeException;
import io.trimtab.local.ChildProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Has the test's own API server answer 429 to Trimtab: its fairness rules leave that user one seat, and an upload sits in it. */
final class Throttle implements AutoCloseable {
    private final List<ChildProcess> uploads = new ArrayList<>();
    private final TestBed bed;

    Throttle(TestBed bed) {
        this.bed = bed;
        bed.cluster().applyYaml("""
                apiVersion: flowcontrol.apiserver.k8s.io/v1
                kind: PriorityLevelConfiguration
                metadata: {name: throttled}
                spec: {type: Limited, limited: {nominalConcurrencyShares: 0, borrowingLimitPercent: 0, limitResponse: {type: Reject}}}
                ---
                apiVersion: flowcontrol.apiserver.k8s.io/v1
                kind: FlowSchema
                metadata: {name: throttled}
                spec:
                  matchingPrecedence: 50
                  priorityLevelConfiguration: {name: throttled}
                  rules:
                    - subjects: [{kind: User, user: {name: trimtab}}]
                      resourceRules: [{verbs: ['*'], apiGroups: ['*'], resources: ['*'], namespaces: ['*'], clusterScope: true}]
                """);
        List<String> endlessUpload = List.of(
                bed.plane().binaries().find("kubectl").orElseThrow().toString(),
                "--kubeconfig",
                bed.plane().trimtabKubeconfig().toString(),
                "create",
                "--raw",
                "/api/v1/namespaces/default/configmaps",
                "-f",
                "-");
        try (KubeClient asTrimtab = KubeClient.open(bed.plane().trimtabKubeconfig(), null)) {
            // An upload may begin before the rules apply, or find the seat taken.
            Eventually.await().pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
                uploads.add(ChildProcess.start(
                        "upload", endlessUpload, Map.of(), bed.plane().logDir()));
                assertThatThrownBy(() -> asTrimtab
                                .object(ApiResource.NAMESPACES, "default")
                                .get())
                        .isInstanceOfSatisfying(
                                KubeException.class,
                                refusal -> assertThat(refusal.status()).isEqualTo(429));
            });
        }
    }

    @Override
    public void close() {
        if (!uploads.isEmpty()) {
            bed.cluster()
                    .kube()
                    .path("/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/throttled")
                    .delete();
            uploads.forEach(ChildProcess::close);
            uploads.clear();
        }
    }
}
