package io.trimtab.local.manifest;

import io.trimtab.kube.ApiResource;
import io.trimtab.local.kubelet.Cue;
import java.util.Map;

/**
 * What pods and the workloads that make them have in common. A pod starts with one container, {@code app}, which the
 * resource methods size from lists written as {@code cpu=500m,memory=1Gi}.
 *
 * @param <B> the builder's own type
 */
public abstract class PodTemplate<B extends PodTemplate<B>> extends Manifest<B> {
    private final ContainerSpec app = new ContainerSpec("app");
    private final String pod;

    PodTemplate(ApiResource resource, String namespace, String name, String podPointer) {
        super(resource, namespace, name);
        this.pod = podPointer;
        root.withArray(pod + "/spec/containers").add(app.json);
    }

    public B requests(String resources) {
        app.requests(resources);
        return self();
    }

    public B limits(String resources) {
        app.limits(resources);
        return self();
    }

    /** Requests and limits alike. */
    public B guaranteed(String resources) {
        app.guaranteed(resources);
        return self();
    }

    public B restartsOnResize(String resource) {
        app.restartsOnResize(resource);
        return self();
    }

    /** One more app container. */
    public B container(ContainerSpec container) {
        return add(pod + "/spec/containers", container.json);
    }

    public B initContainer(ContainerSpec container) {
        return add(pod + "/spec/initContainers", container.json);
    }

    public B sidecar(ContainerSpec container) {
        return add(pod + "/spec/initContainers", container.json.deepCopy().put("restartPolicy", "Always"));
    }

    public B podLabel(String key, String value) {
        root.withObject(pod + "/metadata/labels").put(key, value);
        return self();
    }

    public B podAnnotation(String key, String value) {
        root.withObject(pod + "/metadata/annotations").put(key, value);
        return self();
    }

    /** Any field of the pod's spec, such as {@code priorityClassName}. */
    public B podSpec(String field, Object value) {
        return set(pod + "/spec/" + field, value);
    }

    /** Bound from the start, with no scheduler. */
    public B onNode(String node) {
        return podSpec("nodeName", node);
    }

    public B nodeSelector(String labels) {
        return podSpec("nodeSelector", pairs(labels));
    }

    public B toleratesAll() {
        return add(pod + "/spec/tolerations", Map.of("operator", "Exists"));
    }

    public B gate(String name) {
        return add(pod + "/spec/schedulingGates", Map.of("name", name));
    }

    /** Waits for Trimtab to place it. */
    public B gated() {
        return gate("trimtab.io/numa");
    }

    /** Runs on spare capacity that a node's agent may take back. */
    public B reclaimed() {
        return podAnnotation("katalyst.kubewharf.io/qos_level", "reclaimed_cores");
    }

    public B cue(Cue cue, String value) {
        return podAnnotation(cue.annotation(), value);
    }
}
