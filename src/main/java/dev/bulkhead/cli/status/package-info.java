/** The commands that report what a job has recorded. */
package dev.bulkhead.cli.status;
