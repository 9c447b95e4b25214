/** Keeps new work off a node whose agent stays down, and moves the work that needs the agent. */
package io.trimtab.health;
