/**
 * Resizes and evicts pods so that they follow their VerticalPodAutoscaler. {@code UpdaterRules} decides one VPA at a time,
 * and {@code Round} is that decision.
 */
package io.trimtab.updater;
