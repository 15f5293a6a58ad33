/** The benchmark's command line. {@code Choice} lists the workloads. */
package dev.bulkhead.bench;
