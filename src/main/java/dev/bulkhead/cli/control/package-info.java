/** The commands that give a running job an order, and the search for its processes. */
package dev.bulkhead.cli.control;
