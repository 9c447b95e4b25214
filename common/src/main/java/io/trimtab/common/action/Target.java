package io.trimtab.common.action;

import io.trimtab.common.model.Node;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Vpa;

/**
 * The object that an action or a hold is about.
 *
 * @param kind its Kubernetes kind
 * @param namespace empty for a node
 */
public record Target(String kind, String namespace, String name, String uid) {
    public static final String POD = "Pod";
    public static final String NODE = "Node";
    public static final String VPA = "VerticalPodAutoscaler";

    public static Target of(Pod pod) {
        return new Target(POD, pod.namespace(), pod.name(), pod.uid());
    }

    public static Target of(Node node) {
        return new Target(NODE, "", node.name(), node.uid());
    }

    public static Target of(Vpa vpa) {
        return new Target(VPA, vpa.namespace(), vpa.name(), vpa.uid());
    }

    public String fullName() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }

    /** The id that a pod with this identity has. */
    public String podId() {
        return Pod.id(namespace, name, uid);
    }
}
