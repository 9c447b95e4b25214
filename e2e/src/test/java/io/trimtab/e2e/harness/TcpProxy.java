package io.trimtab.e2e.harness;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Passes traffic on to a loopback port, until it is told to stall or to cut it. */
public final class TcpProxy implements AutoCloseable {
    private enum Mode {
        PASSING,
        STALLED,
        CUT
    }

    private final ServerSocket listener;
    private final int targetPort;
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private Mode mode = Mode.PASSING;

    private TcpProxy(ServerSocket listener, int targetPort) {
        this.listener = listener;
        this.targetPort = targetPort;
    }

    public static TcpProxy to(int targetPort) {
        try {
            var proxy = new TcpProxy(new ServerSocket(0, 128, InetAddress.getLoopbackAddress()), targetPort);
            inBackground(proxy::accept);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Connections stay open and new ones are accepted, but no byte moves. */
    public void stall() {
        switchTo(Mode.STALLED);
    }

    /** Closes every connection, and each new one at once. */
    public void cut() {
        switchTo(Mode.CUT);
        open.forEach(this::discard);
    }

    /** Delivers what a stall held back, and passes traffic again. */
    public void restore() {
        switchTo(Mode.PASSING);
    }

    @Override
    public void close() {
        discard(listener);
        cut();
    }

    private synchronized void switchTo(Mode next) {
        mode = next;
        notifyAll();
    }

    private synchronized boolean mayPass() throws InterruptedException {
        while (mode == Mode.STALLED) {
            wait();
        }
        return mode == Mode.PASSING;
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                open.add(client);
                inBackground(() -> connect(client));
            }
        } catch (IOException closed) {
            discard(listener);
        }
    }

    private void connect(Socket client) {
        try {
            if (mayPass()) {
                var server = new Socket(InetAddress.getLoopbackAddress(), targetPort);
                open.add(server);
                inBackground(() -> pump(server, client));
                pump(client, server);
            }
        } catch (IOException | InterruptedException unreachable) {
            // The client sees its connection closed, as it would behind a load balancer.
        } finally {
            discard(client);
        }
    }

    private void pump(Socket from, Socket to) {
        try {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[16 * 1024];
            int count = from.getInputStream().read(buffer);
            while (mayPass() && count >= 0) {
                to.getOutputStream().write(buffer, 0, count);
                count = from.getInputStream().read(buffer);
            }
        } catch (IOException | InterruptedException ended) {
            // One side has gone, so the other is closed too.
        } finally {
            discard(from);
            discard(to);
        }
    }

    private void discard(Closeable socket) {
        try {
            open.removeIf(socket::equals);
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void inBackground(Runnable work) {
        var thread = new Thread(work, "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }
}
