/** The command {@code demo}, with its shop and the connector that gives H2 a log. */
package dev.bulkhead.cli.demo;
