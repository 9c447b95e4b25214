/** Reads a host's facts from its files. A file that cannot be used costs only the facts that it would give. */
package io.trimtab.agent.facts;
