/** Builders of Kubernetes JSON, which fill in whatever a story or test is not about. Start at {@link io.trimtab.local.manifest.Manifests}. */
package io.trimtab.local.manifest;
