package io.trimtab.common.view;

import io.trimtab.common.model.Kind;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Nrt;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Stored;
import io.trimtab.common.model.Unknown;
import io.trimtab.common.model.Vpa;
import org.jspecify.annotations.Nullable;

/**
 * Groups the objects of a kind, for {@link View#find}. A view builds an index on its first use and then keeps it up to
 * date, so declare each as a constant.
 *
 * @param key an object's group, or null for none
 */
public record Index<T extends Stored>(Kind<T> kind, Key<T> key) {
    public static final Index<Pod> PODS_BY_NODE = new Index<>(Kinds.POD, Pod::nodeName);
    public static final Index<Nrt> NRTS_BY_NODE = new Index<>(Kinds.NRT, Nrt::name);
    public static final Index<Vpa> VPAS_BY_NAMESPACE = new Index<>(Kinds.VPA, Vpa::namespace);
    public static final Index<Unknown> UNKNOWNS_BY_ROUTE = new Index<>(Kinds.UNKNOWN, Unknown::route);

    public interface Key<T> {
        @Nullable
        String of(T object);
    }
}
