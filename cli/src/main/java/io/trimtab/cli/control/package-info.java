/** The commands with which an operator steps in. They act on the cluster directly, and need no running Trimtab. */
package io.trimtab.cli.control;
