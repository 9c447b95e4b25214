/** The actuator's edges: the three lanes, the intents topic and the API server. What it decides is in {@code core}. */
package io.trimtab.actuator;
