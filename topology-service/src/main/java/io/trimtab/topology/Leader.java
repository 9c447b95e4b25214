package io.trimtab.topology;

import io.trimtab.common.decide.Memo;
import io.trimtab.common.model.Kind;

/** Where the replica that reserves cells takes extender calls, for the others to forward theirs. */
record Leader(String url) implements Memo {
    static final String KEY = "#leader";
    static final Kind<Leader> KIND = new Kind<>("Leader", Leader.class);

    @Override
    public String id() {
        return KEY;
    }

    @Override
    public String key() {
        return KEY;
    }
}
