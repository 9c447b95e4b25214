package io.trimtab.watcher.mirror;

import io.trimtab.common.bus.RecordKey;
import io.trimtab.common.bus.Xxh64;
import java.util.Arrays;

/** The keys that one listing has shown, as 64-bit hashes: 8 bytes each, where the strings would take 150. */
final class SeenKeys {
    private long[] hashes = new long[64];
    private int size;
    private boolean sorted;

    void add(RecordKey key) {
        if (size == hashes.length) {
            hashes = Arrays.copyOf(hashes, size * 2);
        }
        hashes[size++] = hash(key);
        sorted = false;
    }

    boolean contains(RecordKey key) {
        if (!sorted) {
            Arrays.sort(hashes, 0, size);
            sorted = true;
        }
        return Arrays.binarySearch(hashes, 0, size, hash(key)) >= 0;
    }

    private static long hash(RecordKey key) {
        return Xxh64.of(key.id(), key.route().hashCode());
    }
}
