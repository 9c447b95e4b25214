package io.trimtab.agent.facts;

import io.trimtab.common.Text;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** What matters of the kubelet's config file, with the kubelet's defaults for what it omits. */
record KubeletConfig(
        @Nullable String reservedCpus,
        @Nullable String cpuManagerPolicy,
        @Nullable String topologyManagerPolicy,
        @Nullable String topologyManagerScope,
        @Nullable String cgroupRoot) {
    private static final KubeletConfig UNKNOWN = new KubeletConfig(null, null, null, null, null);

    static KubeletConfig read(Inputs host, String file) {
        return host.text(file, KubeletConfig::topLevel)
                .map(fields -> {
                    var config = new Fields(host, file, fields);
                    return new KubeletConfig(
                            config.reservedCpus(),
                            config.text("cpuManagerPolicy", "none"),
                            config.text("topologyManagerPolicy", "none"),
                            config.text("topologyManagerScope", "container"),
                            config.text("cgroupRoot", "/"));
                })
                .orElse(UNKNOWN);
    }

    /** Each top-level field's text as it was written, so that {@code 0} is no number; empty for a list or a map. */
    private static Map<String, Optional<String>> topLevel(String text) {
        // JSON is YAML, but for tabs between its tokens. It has none inside them.
        String yaml = text.startsWith("{") ? text.replace('\t', ' ') : text;
        try {
            Iterator<?> documents =
                    new Yaml().composeAll(new StringReader(yaml)).iterator();
            if (!documents.hasNext() || !(documents.next() instanceof MappingNode document)) {
                throw new IllegalArgumentException("not a YAML or JSON object");
            }
            var fields = new HashMap<String, Optional<String>>();
            for (NodeTuple field : document.getValue()) {
                if (field.getKeyNode() instanceof ScalarNode key
                        && !field.getValueNode().getTag().equals(Tag.NULL)) {
                    fields.put(
                            key.getValue(),
                            field.getValueNode() instanceof ScalarNode value
                                    ? Optional.of(value.getValue().strip())
                                    : Optional.empty());
                }
            }
            return fields;
        } catch (YAMLException malformed) {
            // The parser's own message quotes the file, which may hold credentials.
            String where = malformed instanceof MarkedYAMLException marked && marked.getProblemMark() != null
                    ? " at line " + (marked.getProblemMark().getLine() + 1)
                    : "";
            throw new IllegalArgumentException("malformed" + where);
        }
    }

    private record Fields(Inputs host, String file, Map<String, Optional<String>> values) {
        @Nullable
        String text(String name, String omitted) {
            Optional<String> value = values.getOrDefault(name, Optional.of(""));
            if (value.isEmpty()) {
                host.problem(file, name + " is not a single value");
                return null;
            }
            return value.get().isEmpty() ? omitted : value.get();
        }

        @Nullable
        String reservedCpus() {
            String cpus = text("reservedSystemCPUs", "");
            try {
                return cpus == null || cpus.isEmpty() ? null : Hardware.cpuList(cpus);
            } catch (IllegalArgumentException invalid) {
                host.problem(file, "reservedSystemCPUs: " + Text.cause(invalid));
                return null;
            }
        }
    }
}
