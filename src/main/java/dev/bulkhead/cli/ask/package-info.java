/** The command {@code ask}, for one request or as a conversation. */
package dev.bulkhead.cli.ask;
