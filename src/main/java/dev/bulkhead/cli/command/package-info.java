/** What a command is, and what it is given. */
package dev.bulkhead.cli.command;
