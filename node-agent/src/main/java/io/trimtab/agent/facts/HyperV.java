package io.trimtab.agent.facts;

import io.trimtab.common.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Asks KVM which Hyper-V enlightenments it can give a guest. */
final class HyperV {
    private static final String DEVICE = "dev/kvm";
    private static final long KVM_CHECK_EXTENSION = 0xAE03L;
    private static final long KVM_GET_MSR_INDEX_LIST = 0xC004AE02L;
    private static final int E2BIG = 7;
    private static final int MAX_MSRS = 1 << 16;

    private static final Map<String, Integer> CAPABILITIES =
            Map.of("base", 44, "time", 96, "synic", 123, "synic2", 148, "vpindex", 149, "tlbflush", 155, "ipi", 161);
    private static final Map<Integer, String> MSRS = Map.of(
            0x40000003,
            "reset",
            0x40000010,
            "runtime",
            0x40000022,
            "frequencies",
            0x400000B0,
            "synictimer",
            0x40000106,
            "reenlightenment");

    private final Libc libc;

    private HyperV(Libc libc) {
        this.libc = libc;
    }

    /** The names, sorted. Any failure gives no answer at all, since a part of one would strip labels. */
    static Optional<List<String>> read(Inputs host, Supplier<Libc> libc) {
        if (!Files.exists(host.path(DEVICE))) {
            return Optional.empty();
        }
        try {
            return Optional.of(new HyperV(libc.get()).ask(host.path(DEVICE)));
        } catch (IOException failure) {
            host.problem(DEVICE, Text.cause(failure));
        } catch (LinkageError noJna) {
            host.problem(DEVICE, "cannot load JNA, which needs a writable temporary folder: " + Text.cause(noJna));
        }
        return Optional.empty();
    }

    private List<String> ask(Path device) throws IOException {
        int fd = checked("open", libc.openReadWrite(device));
        try {
            var names = new TreeSet<String>();
            for (Map.Entry<String, Integer> capability : CAPABILITIES.entrySet()) {
                if (checked(
                                "KVM_CHECK_EXTENSION",
                                libc.ioctl(
                                        fd,
                                        KVM_CHECK_EXTENSION,
                                        capability.getValue().longValue()))
                        > 0) {
                    names.add(capability.getKey());
                }
            }
            IntStream.of(msrs(fd)).filter(MSRS::containsKey).mapToObj(MSRS::get).forEach(names::add);
            return List.copyOf(names);
        } finally {
            libc.close(fd);
        }
    }

    /** The buffer is a count followed by that many slots. With too few, the call fails and stores the count needed. */
    private int[] msrs(int fd) throws IOException {
        int[] probe = {0};
        int probed = libc.ioctl(fd, KVM_GET_MSR_INDEX_LIST, probe);
        if (probed < 0 && libc.errno() != E2BIG) {
            checked("KVM_GET_MSR_INDEX_LIST", probed);
        }
        int count = probe[0];
        if (count < 0 || count > MAX_MSRS) {
            throw new IOException("KVM_GET_MSR_INDEX_LIST counts " + Integer.toUnsignedString(count) + " registers");
        }
        int[] list = new int[1 + count];
        list[0] = count;
        checked("KVM_GET_MSR_INDEX_LIST", libc.ioctl(fd, KVM_GET_MSR_INDEX_LIST, list));
        return Arrays.copyOfRange(list, 1, list.length);
    }

    private int checked(String call, int result) throws IOException {
        if (result < 0) {
            throw new IOException("%s failed with errno %d".formatted(call, libc.errno()));
        }
        return result;
    }
}
