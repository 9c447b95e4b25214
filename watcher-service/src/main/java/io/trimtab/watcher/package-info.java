/**
 * Streams the cluster onto the state topics. {@code Watcher} holds the Lease and runs one {@code Tenure} at a time; its
 * {@code Follower}s list and watch, the {@code mirror} package works out what to write, and a {@code Publisher} writes it.
 */
package io.trimtab.watcher;
