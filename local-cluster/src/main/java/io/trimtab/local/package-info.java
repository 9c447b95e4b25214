/**
 * Real parts on loopback: a Kafka broker ({@link io.trimtab.local.EmbeddedBroker}) and a Kubernetes cluster ({@link
 * io.trimtab.local.LocalCluster}) whose only stand-ins are its kubelets and the VPA admission controller.
 */
package io.trimtab.local;
