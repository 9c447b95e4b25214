package io.trimtab.watcher.mirror;

import io.trimtab.common.bus.Message;
import io.trimtab.common.bus.Partition;

/** A message and its partition, which for a stray record's tombstone is not the one that its key gives. */
public record Write(Partition partition, Message message) {}
