package io.trimtab.agent.pin;

import io.trimtab.common.model.Pin;
import java.util.List;
import java.util.Set;

/**
 * What the bus says of this node's pins. A pin that it does not mention is neither wanted nor unwanted: the topic may
 * have been lost.
 *
 * @param pins oldest first
 * @param unpinned the ids whose latest record is a tombstone
 */
public record PinOrders(List<Pin> pins, Set<String> unpinned) {
    public static final PinOrders NONE = new PinOrders(List.of(), Set.of());
}
