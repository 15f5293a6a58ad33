/** A validated, immutable job, and the plugins that it can choose from. */
package dev.bulkhead.job;
