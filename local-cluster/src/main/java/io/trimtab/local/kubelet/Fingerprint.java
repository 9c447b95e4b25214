package io.trimtab.local.kubelet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HexFormat;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;

/** The digest with which a topology exporter says which pods its report has counted. */
final class Fingerprint {
    private static final XXHash64 XXH64 = XXHashFactory.safeInstance().hash64();

    private Fingerprint() {}

    /** @param pods each as {@code namespace/name} */
    static String of(Collection<String> pods) {
        ByteBuffer joined = ByteBuffer.allocate(pods.size() * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        pods.stream()
                .map(pod -> pod.split("/", 2))
                .map(parts -> hash(parts[1], hash(parts[0], 0)))
                .sorted(Long::compareUnsigned)
                .forEach(joined::putLong);
        return "pfp0v001" + HexFormat.of().toHexDigits(XXH64.hash(joined.array(), 0, joined.capacity(), 0));
    }

    private static long hash(String text, long seed) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return XXH64.hash(bytes, 0, bytes.length, seed);
    }
}
