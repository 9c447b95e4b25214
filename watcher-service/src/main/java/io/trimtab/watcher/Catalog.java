package io.trimtab.watcher;

import io.trimtab.common.model.Api;
import io.trimtab.common.model.Pause;
import io.trimtab.common.model.Source;
import io.trimtab.common.project.KeptAnnotations;
import io.trimtab.common.project.Projector;
import io.trimtab.common.settings.AdmissionLeaseName;
import io.trimtab.common.settings.Safety;
import io.trimtab.common.settings.Settings;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.watcher.mirror.Feed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is read from the cluster, and where. The watcher and the one-shot reader share it. */
final class Catalog {
    /**
     * A kind that a CRD brings.
     *
     * @param versions those that Trimtab can read, the best first
     */
    record Custom(Feed feed, ApiResource api, List<String> versions) {
        String crdName() {
            return api.qualifiedName();
        }

        /** Null if the CRD serves none of them. */
        @Nullable
        String versionIn(Api crd) {
            return versions.stream()
                    .filter(crd.versions()::contains)
                    .findFirst()
                    .orElse(null);
        }

        String unreadable(Api crd) {
            return "The CRD %s serves %s, and Trimtab reads %s. Install a CRD that serves one of those."
                    .formatted(crdName(), crd.versions(), versions);
        }
    }

    static final List<Custom> CUSTOM = List.of(
            new Custom(Feed.CNRS, ApiResource.CNRS, List.of("v1alpha1")),
            new Custom(Feed.TOPOLOGIES, ApiResource.TOPOLOGIES, List.of("v1alpha2", "v1alpha1")),
            new Custom(Feed.VPAS, ApiResource.VPAS, List.of("v1")),
            new Custom(Feed.KUBEVIRTS, ApiResource.KUBEVIRTS, List.of("v1", "v1alpha3")));

    /** A page of CRDs holds their schemas, which may be a megabyte each. */
    private static final String CRDS_PER_PAGE = "50";

    private final KubeClient kube;
    private final Settings settings;
    private final KeptAnnotations annotations;
    private final Projector projector;

    Catalog(KubeClient kube, Settings settings) {
        this.kube = kube;
        this.settings = settings;
        this.annotations = WatcherSettings.annotations(settings);
        this.projector = new Projector(annotations, settings.get(Safety.NAMESPACE));
    }

    List<Resource> builtIn() {
        return List.of(
                new Resource(
                        Feed.CRDS,
                        ApiResource.CRDS,
                        kube.all(ApiResource.CRDS).param("limit", CRDS_PER_PAGE),
                        projector),
                all(Feed.PODS, ApiResource.PODS),
                all(Feed.NODES, ApiResource.NODES),
                all(Feed.NAMESPACES, ApiResource.NAMESPACES),
                all(Feed.DEPLOYMENTS, ApiResource.DEPLOYMENTS),
                all(Feed.REPLICA_SETS, ApiResource.REPLICA_SETS),
                all(Feed.STATEFUL_SETS, ApiResource.STATEFUL_SETS),
                all(Feed.DAEMON_SETS, ApiResource.DAEMON_SETS),
                all(Feed.REPLICATION_CONTROLLERS, ApiResource.REPLICATION_CONTROLLERS),
                all(Feed.JOBS, ApiResource.JOBS),
                all(Feed.CRON_JOBS, ApiResource.CRON_JOBS),
                all(Feed.LIMIT_RANGES, ApiResource.LIMIT_RANGES),
                all(Feed.QUOTAS, ApiResource.RESOURCE_QUOTAS),
                one(
                        Feed.ADMISSION_LEASE,
                        ApiResource.LEASES,
                        settings.get(AdmissionLeaseName.NAMESPACE),
                        settings.get(AdmissionLeaseName.NAME)),
                one(Feed.PAUSE, ApiResource.CONFIG_MAPS, settings.get(Safety.NAMESPACE), Pause.NAME));
    }

    Resource custom(Custom custom, String version) {
        return all(custom.feed(), custom.api().withVersion(version));
    }

    Source source(String clusterUid) {
        return new Source(
                clusterUid,
                annotations.keys(),
                settings.get(AdmissionLeaseName.NAMESPACE) + "/" + settings.get(AdmissionLeaseName.NAME));
    }

    String clusterUid() {
        return kube.object(ApiResource.NAMESPACES, "kube-system")
                .get()
                .path("metadata")
                .path("uid")
                .stringValue("");
    }

    private Resource all(Feed feed, ApiResource api) {
        return new Resource(feed, api, kube.all(api), projector);
    }

    /** With this selector a Role can grant list and watch on the one name. */
    private Resource one(Feed feed, ApiResource api, String namespace, String name) {
        return new Resource(feed, api, kube.in(api, namespace).fieldSelector("metadata.name=" + name), projector);
    }
}
