package io.trimtab.agent.facts;

import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.agent.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HyperVTest {
    private Inputs host;

    @BeforeEach
    void makeDevice(@TempDir Path root) {
        new Folder(root).write("dev/kvm", "");
        host = new Inputs(root);
    }

    @ParameterizedTest
    @CsvSource({
        "44, base",
        "96, time",
        "123, synic",
        "148, synic2",
        "149, vpindex",
        "155, tlbflush",
        "161, ipi",
        "0x40000003, reset",
        "0x40000010, runtime",
        "0x40000022, frequencies",
        "0x400000B0, synictimer",
        "0x40000106, reenlightenment",
        "0x40000000,"
    })
    void namesWhatKvmHas(int number, String name) {
        var kvm = new FakeKvm(number, 0);

        assertThat(HyperV.read(host, () -> kvm))
                .contains(Stream.ofNullable(name).toList());
        assertThat(kvm.open).isFalse();
    }

    /** The calls are one open, seven capabilities and two lists. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8, 9, 10})
    void anyFailureLeavesItOut(int failingCall) {
        var kvm = new FakeKvm(44, failingCall);

        assertThat(HyperV.read(host, () -> kvm)).isEmpty();
        assertThat(host.problems())
                .singleElement()
                .asString()
                .startsWith("dev/kvm: ")
                .endsWith("errno 5");
        assertThat(kvm.open).isFalse();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theRealCallsFailOnAFileThatIsNoDevice() {
        assertThat(HyperV.read(host, Libc::load)).isEmpty();
        assertThat(host.problems()).containsExactly("dev/kvm: KVM_CHECK_EXTENSION failed with errno 25");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theRealCallsBringBackWhatTheKernelWrote() throws IOException {
        long bytesLeftToRead = 0x541B;
        Files.writeString(host.path("dev/kvm"), "seven b");
        Libc libc = Libc.load();
        int fd = libc.openReadWrite(host.path("dev/kvm"));
        int[] buffer = {0};

        libc.ioctl(fd, bytesLeftToRead, buffer);
        libc.close(fd);

        assertThat(buffer).containsExactly(7);
    }

    /** Has one capability or one register, beside a register that nobody asks about. */
    private static final class FakeKvm implements Libc {
        private final int has;
        private final int failingCall;
        private int calls;
        private int errno;
        private boolean open;

        FakeKvm(int has, int failingCall) {
            this.has = has;
            this.failingCall = failingCall;
        }

        @Override
        public int openReadWrite(Path device) {
            open = !fails();
            return open ? 3 : -1;
        }

        @Override
        public int ioctl(int fd, long request, long argument) {
            assertThat(request).isEqualTo(0xAE03L);
            if (fails()) {
                return -1;
            }
            return argument == has ? 2 : 0;
        }

        @Override
        public int ioctl(int fd, long request, int[] buffer) {
            assertThat(request).isEqualTo(0xC004AE02L);
            if (fails()) {
                return -1;
            }
            int slots = buffer[0];
            buffer[0] = 2;
            if (slots < 2) {
                errno = 7;
                return -1;
            }
            buffer[1] = 0x10;
            buffer[2] = has;
            return 0;
        }

        @Override
        public int errno() {
            return errno;
        }

        @Override
        public void close(int fd) {
            open = false;
        }

        private boolean fails() {
            errno = 5;
            return ++calls == failingCall;
        }
    }
}
