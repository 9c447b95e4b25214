/**
 * A deterministic simulation. The watcher's mirror, the decider runtime, the rules of health, the updater and the labeller,
 * and the actuator's logic are the real ones; the clock, the bus and the cluster are models that a seed drives.
 */
package io.trimtab.e2e.sim;
