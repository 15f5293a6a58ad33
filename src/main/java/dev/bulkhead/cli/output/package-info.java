/** What the commands print with: the terminal, the two formats of the log, and the exit codes. */
package dev.bulkhead.cli.output;
