/**
 * What a connector implements. A {@link dev.bulkhead.plugin.Connector} opens a {@link dev.bulkhead.plugin.Source} and
 * a {@link dev.bulkhead.plugin.Sink}; these hand out one object per table, which opens one reader or writer per unit of
 * work. Methods throw whatever their system throws, or a {@link dev.bulkhead.model.Refusal}; they never retry, and
 * never wait long for a lock.
 */
package dev.bulkhead.plugin;
