package io.trimtab.agent.pin;

import io.trimtab.common.model.Pin;
import io.trimtab.common.settings.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The host's {@code /sys/fs/cgroup}, and where the kubelet's two drivers put a pod in it. */
final class CgroupTree {
    private static final Pattern UID = Pattern.compile("[0-9a-fA-F-]{1,64}");
    private static final Pattern CPUSET = Pattern.compile("(^|\\s)cpuset(\\s|$)");

    private final Path mount;

    CgroupTree(Path hostRoot) {
        mount = hostRoot.resolve("sys/fs/cgroup");
    }

    /** Whether it is cgroup v2 with the cpuset controller. */
    boolean canPin() {
        try {
            return CPUSET.matcher(Files.readString(mount.resolve("cgroup.controllers")))
                    .find();
        } catch (IOException notV2) {
            return false;
        }
    }

    /** Throws an {@link IllegalArgumentException} for a pin or a root that names no pod's cgroup. */
    Optional<PodCgroup> find(Pin pin, String cgroupRoot) {
        List<String> names = names(pin, cgroupRoot);
        return Stream.of(String.join("/", names), slices(names))
                .map(path -> new PodCgroup(mount.resolve(path)))
                .filter(PodCgroup::exists)
                .findFirst();
    }

    private static List<String> names(Pin pin, String cgroupRoot) {
        if (!UID.matcher(pin.uid()).matches()) {
            throw Values.expected("a UID of hex digits and dashes", pin.uid());
        }
        var names = new ArrayList<>(Stream.of(cgroupRoot.split("/"))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList());
        if (names.contains("..")) {
            throw Values.expected("a cgroupRoot inside the cgroup tree", cgroupRoot);
        }
        names.addAll(
                switch (pin.qosClass()) {
                    case "Guaranteed" -> List.of("kubepods");
                    case "Burstable" -> List.of("kubepods", "burstable");
                    case "BestEffort" -> List.of("kubepods", "besteffort");
                    default -> throw Values.expected("a QoS class", pin.qosClass());
                });
        names.add("pod" + pin.uid());
        return names;
    }

    /** systemd names a slice after all its ancestors, with dashes between them and so none within. */
    private static String slices(List<String> names) {
        var slice = new StringJoiner("-");
        var path = new StringJoiner("/");
        for (String name : names) {
            path.add(slice.add(name.replace('-', '_')) + ".slice");
        }
        return path.toString();
    }
}
