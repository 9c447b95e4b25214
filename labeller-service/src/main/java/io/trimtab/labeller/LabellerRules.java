package io.trimtab.labeller;

import io.trimtab.common.action.Action;
import io.trimtab.common.action.Hold;
import io.trimtab.common.action.Target;
import io.trimtab.common.decide.Context;
import io.trimtab.common.decide.Decision;
import io.trimtab.common.decide.Rules;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.model.Node;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.Stored;
import io.trimtab.common.model.Unknown;
import io.trimtab.common.view.Change;
import io.trimtab.common.view.View;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** One key for each node name. */
final class LabellerRules implements Rules {
    /** Sending labels twice does no harm, and one that was removed as soon as it was set should soon be back. */
    private static final Duration EFFECT_TIMEOUT = Duration.ofSeconds(5);

    private final LabellerConfig config;
    private final Context context;
    private final View view;

    LabellerRules(LabellerConfig config, Context context) {
        this.config = config;
        this.context = context;
        this.view = context.view();
    }

    @Override
    public Collection<String> keys() {
        Stream<String> unreadable = view.all(Kinds.UNKNOWN).stream()
                .filter(unknown -> unknown.is(Kinds.NODE_FACTS))
                .map(Unknown::objectId);
        return Stream.concat(view.all(Kinds.NODE_FACTS).stream().map(NodeFacts::node), unreadable)
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public void changed(Change change) {
        for (Stored side : change.sides()) {
            String kind = side instanceof Unknown unknown
                    ? unknown.kind()
                    : change.kind().name();
            if (kind.equals(Kinds.KUBEVIRT.name())) {
                keys().forEach(context::wake);
            } else if (kind.equals(Kinds.NODE.name()) || kind.equals(Kinds.NODE_FACTS.name())) {
                context.wake(side instanceof Unknown unknown ? unknown.objectId() : side.id());
            }
        }
    }

    @Override
    public Decision decide(String name, Instant now) {
        Node node = view.get(Kinds.NODE, name);
        NodeFacts facts = view.get(Kinds.NODE_FACTS, name);
        Unknown unreadableFacts = view.unknown(Kinds.NODE_FACTS, name);
        if (facts == null && unreadableFacts == null) {
            return Decision.NOTHING;
        }
        List<FactsOwner> owners = context.memos(name, FactsOwner.KIND);
        if (node != null && facts != null) {
            return new NodeLabelling(config, node, facts.spec()).decide(VmPolicy.of(config, view), owners, now);
        }
        var decision = new Decision.Builder();
        owners.forEach(decision::remember);
        Unknown unreadable = node == null ? view.unknown(Kinds.NODE, name) : unreadableFacts;
        if (unreadable != null) {
            decision.hold(new Hold(
                    subject(name), Hold.INVALID_OBJECT, "its labels stay as they are: " + unreadable.describe()));
        }
        return decision.build();
    }

    @Override
    public Target subject(String name) {
        Node node = view.get(Kinds.NODE, name);
        return node == null ? new Target(Target.NODE, "", name, "") : Target.of(node);
    }

    @Override
    public Duration effectTimeout(Action action) {
        return EFFECT_TIMEOUT;
    }
}
