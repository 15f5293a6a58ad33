/** What is measured, and what only the measurements use. */
package dev.bulkhead.bench.workload;
