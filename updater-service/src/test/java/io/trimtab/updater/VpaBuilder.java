package io.trimtab.updater;

import io.trimtab.common.model.Vpa;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

final class VpaBuilder {
    private final String mode;
    private final Map<String, Vpa.Recommendation> recommendations = new TreeMap<>();
    private final List<Vpa.Policy> policies = new ArrayList<>();
    private final List<Vpa.EvictionRequirement> requirements = new ArrayList<>();
    private String name = "web";
    private String target = "Deployment/web";
    private Instant created = Shop.NOW.minus(Duration.ofDays(1));
    private long generation = 1;
    private Integer minReplicas;
    private Integer oomSeconds;
    private Vpa.Boost boost;

    VpaBuilder(String mode) {
        this.mode = mode;
        recommends("app", "cpu=400m", "cpu=500m", "cpu=800m");
    }

    VpaBuilder named(String newName) {
        name = newName;
        return this;
    }

    VpaBuilder targets(String reference) {
        target = reference;
        return this;
    }

    VpaBuilder older() {
        created = created.minusSeconds(1);
        return this;
    }

    VpaBuilder edited() {
        generation++;
        return this;
    }

    /** For {@code app}, with both bounds at the target. */
    VpaBuilder recommends(String amounts) {
        return recommends("app", amounts, amounts, amounts);
    }

    VpaBuilder recommends(String container, String lower, String amounts, String upper) {
        recommendations.put(
                container,
                new Vpa.Recommendation(container, Shop.amounts(amounts), Shop.amounts(lower), Shop.amounts(upper)));
        return this;
    }

    VpaBuilder recommendsNothing() {
        recommendations.clear();
        return this;
    }

    VpaBuilder policy(String container, String min, String max, String controlledValues) {
        return policy(new Vpa.Policy(container, null, Shop.amounts(min), Shop.amounts(max), controlledValues, null));
    }

    VpaBuilder policy(Vpa.Policy policy) {
        policies.add(policy);
        return this;
    }

    VpaBuilder requires(String change, String... resources) {
        requirements.add(new Vpa.EvictionRequirement(List.of(resources), change));
        return this;
    }

    VpaBuilder minReplicas(Integer count) {
        minReplicas = count;
        return this;
    }

    VpaBuilder evictAfterOomSeconds(Integer seconds) {
        oomSeconds = seconds;
        return this;
    }

    VpaBuilder boosts(Integer seconds) {
        boost = new Vpa.Boost(true, seconds);
        return this;
    }

    Vpa build() {
        return new Vpa(
                Shop.SHOP,
                name,
                "uid-" + name,
                created,
                generation,
                Shop.owner(target),
                mode,
                minReplicas,
                oomSeconds,
                List.copyOf(requirements),
                List.copyOf(policies),
                boost,
                List.copyOf(recommendations.values()));
    }
}
