package io.trimtab.common.kafka;

import io.trimtab.common.bus.Topic;
import java.util.Map;

/**
 * The topics as they are. Whatever was built from another layout is void.
 *
 * @param shards the fewest partitions that a sharded topic has. Further ones stay unused until all have them, so topics that
 *     are grown one by one stay co-partitioned.
 * @param topicIds a topic that is deleted and made again gets another
 */
public record Layout(int shards, Map<Topic, String> topicIds) {}
