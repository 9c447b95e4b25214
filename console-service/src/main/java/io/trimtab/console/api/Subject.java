package io.trimtab.console.api;

import java.util.List;

/**
 * The object of an action or a hold.
 *
 * @param kind {@code pod}, {@code node}, {@code vpa}, or another Kubernetes kind in lower case
 * @param name {@code namespace/name} where there is a namespace
 */
public record Subject(String kind, String name, String uid) {
    public static final String POD = "pod";
    public static final String NODE = "node";
    public static final String VPA = "vpa";
    /** The kinds that can be explained. */
    public static final List<String> KINDS = List.of(POD, NODE, VPA);
}
