/** Lets Iceberg's library keep its files, and a catalog without a server, in a {@link dev.bulkhead.storage.Store}. */
package dev.bulkhead.connector.iceberg.store;
