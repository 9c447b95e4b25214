/** Reads a host's facts from its files. An input that is missing or unusable leaves its fields out, and is never an error. */
package io.trimtab.agent.facts;
