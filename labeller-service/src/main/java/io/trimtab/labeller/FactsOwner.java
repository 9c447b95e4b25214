package io.trimtab.labeller;

import io.trimtab.common.decide.Memo;
import io.trimtab.common.model.Kind;

/**
 * The Node that a name's facts were last found to describe. Facts carry only the name, so this is what tells them from
 * those of a later Node. If it is lost, so are the facts.
 */
record FactsOwner(String node, String uid) implements Memo {
    static final Kind<FactsOwner> KIND = new Kind<>("FactsOwner", FactsOwner.class);

    @Override
    public String id() {
        return node;
    }

    @Override
    public String key() {
        return node;
    }
}
