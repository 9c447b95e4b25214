package io.trimtab.health;

import io.trimtab.common.model.Node;
import io.trimtab.common.model.Pod;
import io.trimtab.common.rules.Reclaimed;
import io.trimtab.health.Handler.Mark;
import java.util.Collection;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The built-in handlers, and the plug-ins on the class path. */
final class Handlers {
    static final String GENERIC = "generic";
    static final String NODE_TAINT = "node-taint";

    private Handlers() {}

    static SortedMap<String, Handler> byName(Reclaimed reclaimed) {
        var handlers = new TreeMap<String, Handler>();
        ServiceLoader.load(Handler.class).forEach(plugIn -> handlers.put(plugIn.name(), plugIn));
        handlers.put(GENERIC, new Generic(reclaimed));
        handlers.put(NODE_TAINT, new NodeTaint());
        return handlers;
    }

    private record Generic(Reclaimed reclaimed) implements Handler {
        @Override
        public String name() {
            return GENERIC;
        }

        @Override
        public boolean usesCnrs() {
            return true;
        }

        @Override
        public Answer answer(Node node, Collection<Pod> pods, AgentState agent) {
            Set<Mark> taint = Set.of(new Mark.OnCnr());
            return new Answer(
                    taint, taint, pods.stream().filter(reclaimed::includes).toList());
        }
    }

    private record NodeTaint() implements Handler {
        @Override
        public String name() {
            return NODE_TAINT;
        }

        @Override
        public Answer answer(Node node, Collection<Pod> pods, AgentState agent) {
            Set<Mark> taint = Set.of(new Mark.OnNode(agent.name()));
            return new Answer(taint, taint, List.of());
        }
    }
}
