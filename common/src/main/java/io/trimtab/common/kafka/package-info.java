/** The edge between the runtime and Kafka. */
package io.trimtab.common.kafka;
