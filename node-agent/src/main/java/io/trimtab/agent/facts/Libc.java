package io.trimtab.agent.facts;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import java.nio.file.Path;

/** The system calls that asking KVM takes. A call that fails returns a negative number. */
interface Libc {
    int openReadWrite(Path device);

    int ioctl(int fd, long request, long argument);

    /** The kernel reads the buffer and writes to it. */
    int ioctl(int fd, long request, int[] buffer);

    /** Why this thread's last call failed. */
    int errno();

    void close(int fd);

    /** Through JNA, whose native part is loaded only now. Throws a {@link LinkageError} where it cannot be. */
    static Libc load() {
        return new Jna();
    }

    final class Jna implements Libc {
        private static final int O_RDWR = 2;
        private static final int O_CLOEXEC = 0x80000;

        /** Declared variadic, as they are in C: some calling conventions tell the difference. */
        interface Calls extends Library {
            int open(String path, int flags, Object... mode);

            int ioctl(int fd, NativeLong request, Object... argument);

            int close(int fd);
        }

        private final Calls calls = Native.load("c", Calls.class);

        @Override
        public int openReadWrite(Path device) {
            return calls.open(device.toString(), O_RDWR | O_CLOEXEC);
        }

        @Override
        public int ioctl(int fd, long request, long argument) {
            return calls.ioctl(fd, new NativeLong(request, true), new NativeLong(argument));
        }

        @Override
        public int ioctl(int fd, long request, int[] buffer) {
            return calls.ioctl(fd, new NativeLong(request, true), new Object[] {buffer});
        }

        @Override
        public int errno() {
            return Native.getLastError();
        }

        @Override
        public void close(int fd) {
            calls.close(fd);
        }
    }
}
