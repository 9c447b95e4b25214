/** {@code trimtab demo}: a small real cluster, and a story in which each service changes it. */
package io.trimtab.cli.demo;
