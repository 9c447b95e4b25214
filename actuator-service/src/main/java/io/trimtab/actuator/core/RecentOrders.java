package io.trimtab.actuator.core;

import io.trimtab.common.action.Order;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The applied orders that have not expired yet, so that a repeat cannot undo a later order. It does not survive a
 * restart: orders are then delivered again in their sequence, and each is checked against its target.
 */
final class RecentOrders {
    private final Map<String, Instant> deadlines = new LinkedHashMap<>();

    synchronized void add(Order order, Instant deadline, Instant now) {
        Iterator<Instant> oldest = deadlines.values().iterator();
        while (oldest.hasNext() && oldest.next().isBefore(now)) {
            oldest.remove();
        }
        deadlines.put(key(order), deadline);
    }

    synchronized boolean contains(Order order) {
        return deadlines.containsKey(key(order));
    }

    static String key(Order order) {
        return order.service() + "/" + order.id();
    }
}
