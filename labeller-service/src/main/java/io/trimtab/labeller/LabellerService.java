package io.trimtab.labeller;

import io.trimtab.common.bus.Topic;
import io.trimtab.common.decide.Context;
import io.trimtab.common.decide.Input;
import io.trimtab.common.decide.Memo;
import io.trimtab.common.decide.Rules;
import io.trimtab.common.decide.Service;
import io.trimtab.common.model.Kind;
import io.trimtab.common.model.Kinds;
import io.trimtab.common.settings.Settings;
import java.util.List;
import java.util.Map;

/** The labeller, configured. */
public final class LabellerService implements Service<Rules> {
    static final String NAME = "labeller";

    private final LabellerConfig config;

    private LabellerService(LabellerConfig config) {
        this.config = config;
    }

    public static LabellerService from(Settings settings) {
        return new LabellerService(LabellerConfig.from(settings));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Scaling scaling() {
        return Scaling.SHARDED;
    }

    @Override
    public List<Input> inputs() {
        return List.of(
                Input.sharded(Topic.NODES, Kinds.NODE),
                Input.sharded(Topic.NODE_FACTS, Kinds.NODE_FACTS),
                Input.whole(Topic.CLUSTER, Kinds.KUBEVIRT));
    }

    @Override
    public Topic memory() {
        return Topic.LABELLER_MEMORY;
    }

    @Override
    public Map<Kind<? extends Memo>, Topic> memos() {
        return Map.of(FactsOwner.KIND, Topic.LABELLER_MEMORY);
    }

    @Override
    public Rules start(Context context) {
        return new LabellerRules(config, context);
    }
}
