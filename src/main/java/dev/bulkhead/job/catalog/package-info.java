/** The keys of a job file as Markdown, JSON and JSON Schema. */
package dev.bulkhead.job.catalog;
