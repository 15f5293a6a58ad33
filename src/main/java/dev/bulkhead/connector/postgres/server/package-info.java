/** Talking to a server: sessions, its settings, its errors, and how its SQL spells names and values. */
package dev.bulkhead.connector.postgres.server;
