/**
 * A job's state folder, and its store of ordered keys and texts, in H2 or PostgreSQL. History and dead letters are built on the store.
 * What a target has received is not kept here, but in the sink's journal.
 */
package dev.bulkhead.state;
