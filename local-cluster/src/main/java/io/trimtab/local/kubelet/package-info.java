/**
 * Stand-ins for kubelets. They run no containers, but write the statuses that a kubelet would and admit pods to NUMA cells
 * as it does. They judge Trimtab's placement rules, and so share no code with them.
 */
package io.trimtab.local.kubelet;
