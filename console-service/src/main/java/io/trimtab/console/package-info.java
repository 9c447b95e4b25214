/**
 * The read-only service. {@code ConsoleRunner} follows Kafka; the explainers and {@code Overviews} turn what it knows into the
 * records of {@code api}; the controllers serve those as JSON and as pages.
 */
package io.trimtab.console;
