/** What the HTTP API answers. A field may be added, but never renamed or removed. Amounts are millicores for cpu, else whole units. */
package io.trimtab.console.api;
