/**
 * NUMA-aware placement, through a scheduler extender or a scheduling gate, and the pinning of platform pods. {@code
 * TopologyRules} ties the rules together; {@code CellLedger} says what is free; the {@code Extender} classes speak HTTP.
 */
package io.trimtab.topology;
