package io.trimtab.watcher.mirror;

import io.trimtab.common.bus.RecordKey;
import io.trimtab.common.bus.Routing;
import io.trimtab.common.bus.Topic;
import io.trimtab.common.model.Kind;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Workload;
import java.util.List;

/** One source of objects, which is listed and then followed. Each record on a state topic belongs to exactly one. */
public enum Feed {
    PODS("Pod"),
    NODES("Node"),
    NAMESPACES("Namespace"),
    DEPLOYMENTS("Deployment"),
    REPLICA_SETS("ReplicaSet"),
    STATEFUL_SETS("StatefulSet"),
    DAEMON_SETS("DaemonSet"),
    REPLICATION_CONTROLLERS("ReplicationController"),
    JOBS("Job"),
    CRON_JOBS("CronJob"),
    /** Workloads of every other kind, as their {@code /scale} shows them. */
    SCALES("Scale"),
    LIMIT_RANGES("LimitRange"),
    QUOTAS("ResourceQuota"),
    ADMISSION_LEASE("Lease"),
    PAUSE("ConfigMap"),
    CRDS("CustomResourceDefinition"),
    CNRS("CustomNodeResource"),
    TOPOLOGIES("NodeResourceTopology"),
    VPAS("VerticalPodAutoscaler"),
    KUBEVIRTS("KubeVirt"),
    /** What the watcher says of itself. */
    SOURCE("Source");

    private final String apiKind;

    Feed(String apiKind) {
        this.apiKind = apiKind;
    }

    public Kind<?> kind() {
        return switch (this) {
            case PODS -> Kinds.POD;
            case NODES -> Kinds.NODE;
            case NAMESPACES -> Kinds.NAMESPACE;
            case DEPLOYMENTS,
                    REPLICA_SETS,
                    STATEFUL_SETS,
                    DAEMON_SETS,
                    REPLICATION_CONTROLLERS,
                    JOBS,
                    CRON_JOBS,
                    SCALES -> Kinds.WORKLOAD;
            case LIMIT_RANGES -> Kinds.LIMIT_RANGE;
            case QUOTAS -> Kinds.QUOTA;
            case ADMISSION_LEASE -> Kinds.LEASE;
            case PAUSE -> Kinds.PAUSE;
            case CRDS -> Kinds.API;
            case CNRS -> Kinds.CNR;
            case TOPOLOGIES -> Kinds.NRT;
            case VPAS -> Kinds.VPA;
            case KUBEVIRTS -> Kinds.KUBEVIRT;
            case SOURCE -> Kinds.SOURCE;
        };
    }

    /** The kind as Kubernetes names it. */
    public String apiKind() {
        return apiKind;
    }

    public List<Topic> topics() {
        return Routing.topicsOf(kind());
    }

    /** Whether it exists only where a CRD is installed. */
    public boolean isCustom() {
        return this == CNRS || this == TOPOLOGIES || this == VPAS || this == KUBEVIRTS;
    }

    public boolean owns(RecordKey key) {
        if (!key.is(kind())) {
            return false;
        }
        if (!kind().equals(Kinds.WORKLOAD)) {
            return true;
        }
        String[] id = key.id().split("/", -1);
        String workloadKind = id.length == 3 ? id[1] : "";
        return this == SCALES ? !Workload.BUILT_IN_KINDS.contains(workloadKind) : apiKind.equals(workloadKind);
    }
}
