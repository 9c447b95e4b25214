package io.trimtab.agent.pin;

import io.trimtab.common.model.CpuSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A pod's folder in a cgroup v2 tree. Only its existing {@code cpuset.cpus} is ever written. */
record PodCgroup(Path folder) {
    private static final String CPUS = "cpuset.cpus";
    private static final String EFFECTIVE = "cpuset.cpus.effective";

    boolean exists() {
        return Files.isRegularFile(folder.resolve(CPUS), LinkOption.NOFOLLOW_LINKS);
    }

    CpuSet cpus() throws IOException {
        return read(folder.resolve(CPUS));
    }

    /** The CPUs that it really runs on. Empty if the kernel does not say. */
    CpuSet effective() throws IOException {
        return read(folder.resolve(EFFECTIVE));
    }

    /** The CPUs that its parent can grant. Empty if the kernel does not say. */
    CpuSet granted() throws IOException {
        return read(folder.resolveSibling(EFFECTIVE));
    }

    void confineTo(CpuSet cpus) throws IOException {
        if (!cpus().equals(cpus)) {
            Files.writeString(
                    folder.resolve(CPUS),
                    cpus.toString(),
                    StandardOpenOption.WRITE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    LinkOption.NOFOLLOW_LINKS);
        }
    }

    /** Kernels refuse an empty value while the cgroup has processes, so it gets all that its parent has. */
    void release() throws IOException {
        CpuSet granted = granted();
        if (granted.isEmpty()) {
            throw new IOException("the parent cgroup's " + EFFECTIVE + " names no CPUs to give back");
        }
        confineTo(granted);
    }

    private static CpuSet read(Path file) throws IOException {
        try {
            return CpuSet.parse(Files.readString(file));
        } catch (NoSuchFileException | IllegalArgumentException unusable) {
            return CpuSet.parse("");
        }
    }
}
