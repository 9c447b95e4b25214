package io.trimtab.updater;

import io.trimtab.common.decide.Context;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.view.View;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a VPA's earlier rounds left behind. All of it survives a restart; a snapshot has none. */
record History(
        Attempts attempts,
        @Nullable EvictionLog log,
        List<OpenEviction> open,
        List<RefusedSizes> refusedSizes,
        List<Pushback> pushbacks) {

    /** @param spared the pods whose eviction was turned down since the last round */
    static History of(String key, Context context, Set<String> spared) {
        return new History(
                new Attempts(context.attempts(key)),
                context.memos(key, EvictionLog.KIND).stream().findFirst().orElse(null),
                context.memos(key, OpenEviction.KIND).stream()
                        .filter(eviction -> !spared.contains(eviction.pod()))
                        .toList(),
                context.memos(key, RefusedSizes.KIND),
                context.memos(key, Pushback.KIND));
    }

    /** What actions under way add to the namespace's quota. */
    Rise rise(View view) {
        return attempts.riseOfResizes(view).plus(OpenEviction.rise(open));
    }

    /** For a VPA that gets no round for now, and must not forget its back-offs over that. */
    Decision.Builder untouched() {
        var decision = new Decision.Builder();
        Stream.of(Stream.ofNullable(log), open.stream(), refusedSizes.stream(), pushbacks.stream())
                .flatMap(memos -> memos)
                .forEach(decision::remember);
        return decision;
    }
}
