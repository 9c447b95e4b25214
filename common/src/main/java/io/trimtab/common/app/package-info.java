/** What makes one or more services a Spring Boot application: settings, probes, metrics and heartbeats. */
package io.trimtab.common.app;
