/** Keeps each Node's labels in step with its agent's facts. What is not known is left as it is. */
package io.trimtab.labeller;
