/** The commands that compare, mend or remove what a job has written. */
package dev.bulkhead.cli.upkeep;
