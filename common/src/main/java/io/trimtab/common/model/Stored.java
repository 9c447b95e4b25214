package io.trimtab.common.model;

/** A value that lives on a topic. */
public interface Stored {
    /** Unique among the values of its kind. */
    String id();
}
