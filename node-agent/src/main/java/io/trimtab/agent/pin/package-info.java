/** Confines pods to CPUs through their cgroups, and undoes it. */
package io.trimtab.agent.pin;
