/** The node agent: it publishes its host's facts and carries out its node's pins. It runs on every node, so it starts no Spring context. */
package io.trimtab.agent;
