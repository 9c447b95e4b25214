/**
 * Reads Kubernetes objects from files, one object at a time. Every scalar stays the text that was written, so that the
 * projection alone says what {@code Off}, {@code 010} or {@code 1e9} means, and every node knows its line.
 */
package io.trimtab.cli.input;
