/** What the watcher publishes and when it vouches for it. No I/O and no threads, so that a simulation can drive it. */
package io.trimtab.watcher.mirror;
