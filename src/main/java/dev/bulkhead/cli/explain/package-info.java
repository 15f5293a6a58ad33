/** The command {@code explain}. */
package dev.bulkhead.cli.explain;
