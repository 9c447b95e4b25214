/** The commands that run on a node: {@code facts} and {@code agent}. */
package io.trimtab.cli.agent;
