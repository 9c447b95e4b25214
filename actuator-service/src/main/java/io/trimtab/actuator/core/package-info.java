/**
 * Whether an order may be carried out, and with which writes. Nothing here does I/O itself: the API server is behind
 * {@link io.trimtab.actuator.core.Cluster}, the intents topic behind {@link io.trimtab.actuator.core.IntentLog}.
 */
package io.trimtab.actuator.core;
