/** The process: it parses a command line, and runs one of the commands that {@code Commands} lists. Each package below holds related commands with their views. */
package dev.bulkhead.cli;
