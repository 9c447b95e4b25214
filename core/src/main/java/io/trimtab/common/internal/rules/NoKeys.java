package io.trimtab.common.internal.rules;

import io.trimtab.common.action.Target;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.decide.Rules;
import io.trimtab.common.view.Change;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** The rules of a service that decides nothing by itself, and only answers questions from its view. */
public class NoKeys implements Rules {
    @Override
    public void changed(Change change) {}

    @Override
    public final Collection<String> keys() {
        return List.of();
    }

    @Override
    public final Decision decide(String key, Instant now) {
        return Decision.NOTHING;
    }

    @Override
    public final Target subject(String key) {
        throw new IllegalArgumentException("this service has no key " + key);
    }
}
