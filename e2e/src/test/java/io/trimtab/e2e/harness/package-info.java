/** What the end-to-end tests and benchmarks stand on. Start at {@link io.trimtab.e2e.harness.TestBed}. */
package io.trimtab.e2e.harness;
