/** Keeps each Node's labels in step with its agent's facts. A gap in the facts changes no label. */
package io.trimtab.labeller;
