package io.trimtab.agent;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.trimtab.common.BadInputException;
import io.trimtab.common.Text;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** {@code /livez} and {@code /readyz}, on the JDK's own small server. */
final class ProbeServer implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(2);

    private ProbeServer(HttpServer server, Agent agent) {
        this.server = server;
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            switch (exchange.getRequestURI().getPath()) {
                case "/livez" -> probe(exchange, agent.isLive() ? Optional.empty() : Optional.of("a loop has stopped"));
                case "/readyz" -> probe(exchange, agent.problem());
                default -> answer(exchange, 404, "the agent serves /livez and /readyz");
            }
        });
        server.start();
    }

    static ProbeServer start(String address, int port, Agent agent) {
        // Seconds. Without it, a caller that never finishes its request would keep a thread from the kubelet's probes.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "5");
        try {
            return new ProbeServer(HttpServer.create(new InetSocketAddress(address, port), 0), agent);
        } catch (IOException | IllegalArgumentException refused) {
            throw new BadInputException(
                    "cannot listen on %s port %d (%s); check --address and --port"
                            .formatted(address, port, Text.cause(refused)),
                    refused);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private static void probe(HttpExchange exchange, Optional<String> problem) throws IOException {
        answer(exchange, problem.isEmpty() ? 200 : 503, problem.orElse("ok"));
    }

    private static void answer(HttpExchange exchange, int status, String line) throws IOException {
        try (exchange) {
            byte[] body = (Text.printable(line) + "\n").getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain;charset=utf-8");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
