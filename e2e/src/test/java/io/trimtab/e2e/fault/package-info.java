/** Plays faults on Trimtab's real processes during a rollout, and judges from the API server alone. */
package io.trimtab.e2e.fault;
