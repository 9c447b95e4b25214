/** Tests the images, the Compose file and the manifests as far as that goes with no container engine. */
package io.trimtab.e2e.install;
