package io.trimtab.agent.internal.cells;

import io.trimtab.agent.AgentSettings;
import io.trimtab.agent.facts.Host;
import io.trimtab.common.Text;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.settings.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the node's cells from the kubelet. One thread reads, and any other may ask for the latest reading. */
public final class CellReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(300);

    /** The kubelet writes its files container by container, so a change is believed once it has stood for this long. */
    private static final Duration SETTLE = Duration.ofMillis(30);

    private static final int MOST_UNSETTLED = 5;

    /** A kubelet that restarts keeps its cells as they are, so its last report is better than none for a moment. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    /** What is allocatable changes only with a device's health. */
    private static final int POLLS_PER_ALLOCATABLE = 3;

    private static final int LARGEST_FILE = 4 << 20;
    private static final String SOCKET = "pod-resources/kubelet.sock";
    private static final String CPU_STATE = "cpu_manager_state";
    private static final String MEMORY_STATE = "memory_manager_state";

    private final Host host;
    private final String kubeletDir;
    private final GrpcSocket socket;
    private final ActivePods active = new ActivePods();

    private volatile @Nullable CellReading latest;
    private @Nullable Connection connection;
    private int connections;
    private @Nullable CellReading unsettled;
    private int unsettledReadings;
    private long lastGoodAt;

    /** What is read once for each connection to the kubelet. */
    private static final class Connection {
        final NodeFacts.Spec facts;
        final Map<Integer, Map<Integer, Long>> distances;
        Holdings allocatable = Holdings.NONE;
        int polls;

        Connection(NodeFacts.Spec facts, Map<Integer, Map<Integer, Long>> distances) {
            this.facts = facts;
            this.distances = distances;
        }
    }

    /** An input that cannot be used, worded as one of the facts' problems. */
    private static final class Unusable extends Exception {
        private static final long serialVersionUID = 1L;

        Unusable(String input, String why) {
            super("%s: %.200s; the cells are not reported".formatted(input, Text.printable(why)), null, false, false);
        }
    }

    public CellReader(Host host, Settings settings) {
        this.host = host;
        this.kubeletDir = settings.get(AgentSettings.KUBELET_DIR).replaceFirst("/*$", "/");
        this.socket = new GrpcSocket(host.root().resolve(kubeletDir + SOCKET));
    }

    /** The host's facts now, with its cells if the settings ask for those. */
    public static NodeFacts.Spec facts(Host host, Settings settings, Instant now) {
        if (!settings.get(AgentSettings.TOPOLOGY)) {
            return host.facts(now);
        }
        try (var reader = new CellReader(host, settings)) {
            return reader.read().addedTo(host.facts(now), settings.get(AgentSettings.INTERVAL), now);
        }
    }

    /** Empty until the first reading. */
    public Optional<CellReading> latest() {
        return Optional.ofNullable(latest);
    }

    /** Returns how long to rest. */
    public Duration runOnce() {
        CellReading reading = read();
        if (reading.topology() != null) {
            lastGoodAt = System.nanoTime();
        } else if (latest().map(CellReading::topology).isPresent()
                && System.nanoTime() - lastGoodAt < GRACE.toNanos()) {
            return POLL;
        }
        if (!reading.equals(latest) && !reading.equals(unsettled) && ++unsettledReadings < MOST_UNSETTLED) {
            unsettled = reading;
            return SETTLE;
        }
        unsettled = null;
        unsettledReadings = 0;
        latest = reading;
        return POLL;
    }

    @Override
    public void close() {
        socket.close();
    }

    CellReading read() {
        try {
            NodeFacts.Topology topology = topology();
            return new CellReading(topology, List.of(), connections);
        } catch (Unusable unusable) {
            return new CellReading(null, List.of(String.valueOf(unusable.getMessage())), 0);
        }
    }

    /** The socket is asked first, so that the files are at least as new as its list. */
    private NodeFacts.Topology topology() throws Unusable {
        Connection current = socket.isConnected() ? connection : null;
        Map<String, Map<String, Holdings>> listed;
        try {
            listed = PodResources.pods(socket.call(PodResources.LIST));
            if (current == null) {
                current = connect();
            }
            if (current.polls++ % POLLS_PER_ALLOCATABLE == 0) {
                current.allocatable = PodResources.allocatable(socket.call(PodResources.ALLOCATABLE));
            }
        } catch (IOException failure) {
            connection = null;
            throw new Unusable(kubeletDir + SOCKET, Text.cause(failure));
        }
        int polls = current.polls;
        // If the files disagree with what is allocatable, the next reading asks for that again.
        current.polls = 0;
        ManagerState cpus = state(CPU_STATE, !current.allocatable.cpus().isEmpty(), ManagerState::ofCpus);
        ManagerState memory = state(MEMORY_STATE, !current.allocatable.memory().isEmpty(), ManagerState::ofMemory);
        current.polls = polls;
        check(current.facts, cpus);
        ActivePods.Held held = active.held(listed, cpus.with(memory));
        return new NodeFacts.Topology(
                null,
                CellAccounts.cells(current.facts.cells(), current.distances, current.allocatable, held.containers()),
                List.copyOf(listed.keySet()),
                held.uids());
    }

    private Connection connect() {
        NodeFacts.Spec facts = host.facts(Instant.EPOCH);
        connections++;
        active.reconnected();
        connection = new Connection(
                facts, distances(facts.cells().stream().map(NodeFacts.Cell::id).toList()));
        return connection;
    }

    /** A report with the wrong policy would hide a right one from an exporter. */
    private static void check(NodeFacts.Spec facts, ManagerState cpus) throws Unusable {
        if (facts.cells().isEmpty()) {
            throw new Unusable("sys/devices/system/node", "it shows no NUMA cells");
        }
        String config = AgentSettings.KUBELET_CONFIG.key();
        if (facts.topologyManagerPolicy() == null || facts.topologyManagerScope() == null) {
            throw new Unusable(
                    config, "the file is missing or unusable, so the Topology Manager's policy is not known");
        }
        if (cpus.isStatic()
                && "none".equals(facts.cpuManagerPolicy())
                && facts.topologyManagerPolicy().equals("none")) {
            throw new Unusable(
                    config,
                    "the file does not give the kubelet the static CPU policy that it has, so flags must, which are not read");
        }
    }

    /** The file is needed if the socket shows that its manager has something to hand out. */
    private ManagerState state(String name, boolean needed, Function<String, ManagerState> parser) throws Unusable {
        try {
            ManagerState state = parser.apply(text(kubeletDir + name));
            // A kubelet that is starting answers with nothing to hand out, which would read as a node that aligns
            // nothing.
            if (needed != state.isStatic()) {
                throw new Unusable(kubeletDir + name, "its policy is not the one that the kubelet's socket shows");
            }
            return state;
        } catch (NoSuchFileException missing) {
            if (needed) {
                throw new Unusable(kubeletDir + name, "no such file");
            }
            return ManagerState.ABSENT;
        } catch (AccessDeniedException denied) {
            throw new Unusable(kubeletDir + name, "permission denied");
        } catch (IOException | IllegalArgumentException unusable) {
            throw new Unusable(kubeletDir + name, Text.cause(unusable));
        }
    }

    /** They only rank nodes, so a cell whose file is unusable goes without. */
    private Map<Integer, Map<Integer, Long>> distances(List<Integer> ids) {
        var all = new HashMap<Integer, Map<Integer, Long>>();
        for (int from : ids) {
            try {
                String[] row = text("sys/devices/system/node/node%d/distance".formatted(from))
                        .strip()
                        .split(" +", -1);
                all.put(
                        from,
                        IntStream.range(0, Math.min(row.length, ids.size()))
                                .boxed()
                                .collect(Collectors.toMap(ids::get, to -> Long.parseLong(row[to]))));
            } catch (IOException | IllegalArgumentException unusable) {
                all.put(from, Map.of());
            }
        }
        return all;
    }

    private String text(String name) throws IOException {
        Path file = host.root().resolve(name);
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        // Opening a pipe would block for ever.
        if (!attributes.isRegularFile() || attributes.size() > LARGEST_FILE) {
            throw new IllegalArgumentException("not a regular file of at most %d MiB".formatted(LARGEST_FILE >> 20));
        }
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }
}
