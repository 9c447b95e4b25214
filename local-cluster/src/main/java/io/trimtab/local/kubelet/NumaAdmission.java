package io.trimtab.local.kubelet;

import io.trimtab.local.kubelet.Hardware.Cell;
import io.trimtab.local.kubelet.Hardware.Policy;
import io.trimtab.local.kubelet.Hardware.Scope;
import io.trimtab.local.kubelet.PodDemand.Container;
import io.trimtab.local.kubelet.PodDemand.Role;
import io.trimtab.local.manifest.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One kubelet's topology manager, with static CPU and memory managers and a device manager. It does no I/O and is not
 * thread-safe.
 *
 * <p>It works as the kubelet does. Each manager offers hints: the sets of cells that can serve its request, of which those
 * as narrow as an empty machine would need are preferred. An enforcing policy admits a request only on a set that every
 * manager prefers. It tries all sets, so it suits machines of up to about a dozen cells.
 */
public final class NumaAdmission {
    private final Hardware hardware;
    private final int size;
    private final int everywhere;
    private final Ledger capacity;
    private final Ledger allocatable;
    private final Ledger free;
    private final Map<String, Grant> grants = new HashMap<>();

    /** What a pod holds: in use, or left by init containers for later ones; and the sets that its memory is pinned to. */
    private record Grant(Ledger used, Ledger reusable, Set<Integer> memorySets) {}

    public NumaAdmission(Hardware hardware) {
        this.hardware = hardware;
        this.size = hardware.cells().size();
        this.everywhere = (1 << size) - 1;
        this.capacity = new Ledger(size);
        this.allocatable = new Ledger(size);
        this.free = new Ledger(size);
        for (int position = 0; position < size; position++) {
            int at = position;
            Cell cell = hardware.cells().get(at);
            cell.capacity().forEach((resource, amount) -> capacity.add(resource, at, amount));
            cell.allocatable().forEach((resource, amount) -> allocatable.add(resource, at, amount));
        }
        free.addAll(allocatable);
    }

    /**
     * Admits a pod that is not admitted yet.
     *
     * @return the ids of the pod's cells, in container scope those of its long-running containers; empty when
     *     the pod is rejected, in which case it holds nothing
     */
    public Optional<List<Integer>> admit(String uid, PodDemand pod) {
        var grant = new Grant(new Ledger(size), new Ledger(size), new TreeSet<>());
        grants.put(uid, grant);
        List<Container> units = hardware.scope() == Scope.POD
                ? List.of(new Container(Role.APP, pod.peak(requests -> aligned(pod, requests))))
                : pod.containers().stream()
                        .map(each -> new Container(each.role(), aligned(pod, each.requests())))
                        .toList();
        int chosen = 0;
        for (Container unit : units) {
            if (unit.requests().isEmpty()) {
                continue;
            }
            Optional<Integer> mask = merge(unit.requests(), grant);
            if (mask.isEmpty()) {
                release(uid);
                return Optional.empty();
            }
            allocate(unit, mask.get(), grant);
            chosen |= unit.role() == Role.INIT ? 0 : mask.get();
        }
        return Optional.of(idsOf(chosen));
    }

    public void release(String uid) {
        Grant grant = grants.remove(uid);
        if (grant != null) {
            free.addAll(grant.used());
            free.addAll(grant.reusable());
        }
    }

    public long available(int cellId, String resource) {
        return free.get(
                resource, hardware.cells().stream().map(Cell::id).toList().indexOf(cellId));
    }

    boolean pins(String uid) {
        Grant grant = grants.get(uid);
        return grant != null && !grant.used().isEmpty();
    }

    private Map<String, Long> aligned(PodDemand pod, Map<String, Long> requests) {
        var aligned = new TreeMap<String, Long>();
        requests.forEach((resource, amount) -> {
            boolean exclusive = resource.equals(Amounts.CPU)
                    ? pod.guaranteed() && amount % 1000 == 0
                    : pod.guaranteed() || !isMemory(resource);
            if (exclusive && amount > 0 && capacity.lists(resource)) {
                aligned.put(resource, amount);
            }
        });
        return aligned;
    }

    private Optional<Integer> merge(Map<String, Long> requests, Grant grant) {
        var memory = new TreeMap<String, Long>();
        var managers = new ArrayList<IntPredicate>();
        requests.forEach((resource, amount) -> {
            if (isMemory(resource)) {
                memory.put(resource, amount);
            } else {
                managers.add(preferredForPieces(resource, amount, grant.reusable()));
            }
        });
        if (!memory.isEmpty()) {
            managers.add(preferredForMemory(memory));
        }
        // Sets that all prefer are equally narrow, and of those the kubelet takes the lowest mask.
        Optional<Integer> agreed = masks().filter(
                        mask -> hardware.policy() != Policy.SINGLE_NUMA_NODE || Integer.bitCount(mask) == 1)
                .filter(mask -> managers.stream().allMatch(manager -> manager.test(mask)))
                .findFirst();
        return switch (hardware.policy()) {
            case NONE -> Optional.of(everywhere);
            case BEST_EFFORT -> agreed.or(() -> Optional.of(everywhere));
            case RESTRICTED, SINGLE_NUMA_NODE -> agreed;
        };
    }

    /** CPUs and devices: a set must hold every piece that an init container left, and counts those as free. */
    private IntPredicate preferredForPieces(String resource, long amount, Ledger reusable) {
        int narrowest = narrowest(mask -> capacity.sum(resource, mask) >= amount);
        long left = reusable.sum(resource, everywhere);
        return mask -> Integer.bitCount(mask) == narrowest
                && reusable.sum(resource, mask) == left
                && free.sum(resource, mask) + left >= amount;
    }

    /** Memory and hugepages get one hint between them. */
    private IntPredicate preferredForMemory(Map<String, Long> requests) {
        int narrowest = narrowest(mask -> covers(allocatable, requests, mask));
        return mask ->
                Integer.bitCount(mask) == narrowest && covers(free, requests, mask) && !crossesPinnedMemory(mask);
    }

    /** A cell serves memory as part of one set only. */
    private boolean crossesPinnedMemory(int mask) {
        return grants.values().stream()
                .flatMap(grant -> grant.memorySets().stream())
                .anyMatch(pinned -> pinned != mask && (pinned & mask) != 0);
    }

    private void allocate(Container unit, int mask, Grant grant) {
        unit.requests().forEach((resource, amount) -> {
            if (unit.role() != Role.INIT) {
                long wanted = grant.reusable().moveTo(grant.used(), resource, amount, mask);
                free.moveTo(grant.used(), resource, wanted, mask);
                if (isMemory(resource)) {
                    grant.memorySets().add(mask);
                }
            } else if (!isMemory(resource)) {
                free.moveTo(
                        grant.reusable(), resource, amount - grant.reusable().sum(resource, mask), mask);
            }
        });
    }

    private int narrowest(IntPredicate holds) {
        return masks().filter(holds::test).mapToInt(Integer::bitCount).min().orElse(size);
    }

    private Stream<Integer> masks() {
        return IntStream.rangeClosed(1, everywhere).boxed();
    }

    private List<Integer> idsOf(int mask) {
        return IntStream.range(0, size)
                .filter(at -> (mask & (1 << at)) != 0)
                .mapToObj(at -> hardware.cells().get(at).id())
                .toList();
    }

    private static boolean covers(Ledger ledger, Map<String, Long> requests, int mask) {
        return requests.entrySet().stream()
                .allMatch(request -> ledger.sum(request.getKey(), mask) >= request.getValue());
    }

    private static boolean isMemory(String resource) {
        return resource.equals(Amounts.MEMORY) || resource.startsWith("hugepages-");
    }
}
