/** What all commands share: options, exit statuses, tables, and the list of services and settings. */
package io.trimtab.cli.frame;
