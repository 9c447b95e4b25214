package io.trimtab.updater;

import io.trimtab.common.decide.Memo;
import io.trimtab.common.model.Kind;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * An eviction whose replacement has not been seen yet.
 *
 * @param pod its id
 * @param requests by container
 * @param rise what the replacement will add to the quota
 */
record OpenEviction(
        String key, String pod, String group, Map<String, Map<String, Long>> requests, Rise rise, Instant at)
        implements Memo {
    static final Kind<OpenEviction> KIND = new Kind<>("OpenEviction", OpenEviction.class);

    static Rise rise(List<OpenEviction> evictions) {
        return evictions.stream().map(eviction -> eviction.rise).reduce(Rise.NONE, Rise::plus);
    }

    @Override
    public String id() {
        return key + "/" + pod;
    }
}
