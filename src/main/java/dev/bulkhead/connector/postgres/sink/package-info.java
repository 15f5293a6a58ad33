/** The dialect of the SQL sink: creates, loads, edits and alters targets, and advises on their failures. */
package dev.bulkhead.connector.postgres.sink;
