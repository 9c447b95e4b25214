package io.trimtab.common.model;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Collectors;

/** Hands out one instance for all equal values, and forgets it with its last user. Not thread-safe. */
public final class Interner {
    private final Map<Object, WeakReference<Object>> known = new WeakHashMap<>();

    @SuppressWarnings("unchecked") // An equal value has the same type.
    public <T> T of(T value) {
        WeakReference<Object> reference = known.get(value);
        Object first = reference == null ? null : reference.get();
        if (first != null) {
            return (T) first;
        }
        known.put(value, new WeakReference<>(value));
        return value;
    }

    /** For a map that is one of a kind, though most of its values are not. */
    public <V> Map<String, V> valuesOf(Map<String, V> map) {
        return map.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, entry -> of(entry.getValue())));
    }
}
