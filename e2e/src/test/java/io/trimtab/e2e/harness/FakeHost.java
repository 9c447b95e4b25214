package io.trimtab.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder laid out like a KubeVirt host with a cgroup v2 tree. No test's agent is given the real one. */
public record FakeHost(Path root) {
    public static final String RESERVED_CPUS = "0-1";
    public static final String ALL_CPUS = "0-15";

    private static final String BEST_EFFORT = "sys/fs/cgroup/kubepods/besteffort/";

    public static FakeHost in(Path root) {
        return new FakeHost(root)
                .write("proc/cpuinfo", "processor : 0\nflags : fpu aes vmx\n")
                .write("sys/devices/system/cpu/online", ALL_CPUS + "\n")
                .write("sys/devices/system/cpu/cpu0/topology/thread_siblings_list", "0,8\n")
                .write("sys/fs/cgroup/cgroup.controllers", "cpuset cpu memory\n")
                .write(BEST_EFFORT + "cpuset.cpus.effective", ALL_CPUS + "\n")
                .write(
                        "var/lib/kubelet/config.yaml",
                        "cpuManagerPolicy: static\nreservedSystemCPUs: " + RESERVED_CPUS + "\n")
                .write("var/lib/kubevirt-node-labeller/virsh_domcapabilities.xml", """
                        <domainCapabilities><cpu>
                          <mode name='host-model'><model>Broadwell</model><vendor>Intel</vendor></mode>
                          <mode name='custom'><model usable='yes'>Broadwell</model><model usable='yes'>Westmere</model></mode>
                        </cpu></domainCapabilities>
                        """);
    }

    /** Gives a BestEffort pod a cgroup in which a pin to the reserved CPUs reads back as effective. */
    public void startPod(String uid) {
        write(cgroup(uid) + ".effective", RESERVED_CPUS + "\n").write(cgroup(uid), "\n");
    }

    public String cpusOf(String uid) throws IOException {
        return Files.readString(root.resolve(cgroup(uid))).strip();
    }

    /** As systemd may. */
    public void clearCpusOf(String uid) {
        write(cgroup(uid), "\n");
    }

    public FakeHost write(String name, String text) {
        try {
            Files.createDirectories(root.resolve(name).getParent());
            Files.writeString(root.resolve(name), text);
            return this;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String cgroup(String uid) {
        return BEST_EFFORT + "pod" + uid + "/cpuset.cpus";
    }
}
