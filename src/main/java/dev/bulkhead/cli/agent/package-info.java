/** The command {@code agent}. */
package dev.bulkhead.cli.agent;
