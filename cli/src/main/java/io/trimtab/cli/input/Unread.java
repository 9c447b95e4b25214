package io.trimtab.cli.input;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The bulky parts of objects that no rule reads. They are passed over while parsing, when an object's kind may not be known
 * yet, so this lists what to drop from any kind and not what to keep of each. A path goes through lists.
 */
final class Unread {
    static final Unread NOTHING = new Unread();
    static final Unread OF_OBJECTS = of(
            "metadata/managedFields",
            "metadata/annotations/kubectl.kubernetes.io\\/last-applied-configuration",
            "spec/template/spec/containers,initContainers,volumes",
            "spec/jobTemplate/spec/template/spec",
            "spec/containers,initContainers/image,imagePullPolicy,command,args,env,envFrom,volumeMounts,securityContext",
            "spec/containers,initContainers/livenessProbe,readinessProbe,startupProbe,lifecycle,terminationMessagePath,terminationMessagePolicy",
            "spec/volumes/projected",
            "status/containerStatuses,initContainerStatuses/image,imageID,containerID,state,volumeMounts,user,allocatedResources",
            "status/conditions/lastProbeTime,lastHeartbeatTime",
            "status/images,hostIPs,podIPs");

    private final Map<String, Unread> children = new HashMap<>();
    private boolean whole;

    private Unread() {}

    Unread below(String key) {
        return children.getOrDefault(key, NOTHING);
    }

    boolean isWhole() {
        return whole;
    }

    private static Unread of(String... paths) {
        var root = new Unread();
        for (String path : paths) {
            root.add(List.of(path.split("(?<!\\\\)/", -1)));
        }
        return root;
    }

    private void add(List<String> steps) {
        if (steps.isEmpty()) {
            whole = true;
            return;
        }
        for (String key : steps.get(0).replace("\\", "").split(",", -1)) {
            children.computeIfAbsent(key, absent -> new Unread()).add(steps.subList(1, steps.size()));
        }
    }
}
