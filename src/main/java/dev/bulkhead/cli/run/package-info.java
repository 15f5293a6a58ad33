/** The commands that start or check a job, and the meters that show its progress. */
package dev.bulkhead.cli.run;
