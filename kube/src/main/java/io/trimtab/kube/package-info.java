/**
 * The connection to the Kubernetes API server. Start at {@link io.trimtab.kube.KubeClient}.
 *
 * <p>client-java supplies TLS and credentials only. Bodies are Jackson trees or streams, since its typed models throw on
 * any field that they do not know.
 */
package io.trimtab.kube;
