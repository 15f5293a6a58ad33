/**
 * Serves the agents' connections: accepts them, reads their frames and writes the answers. It knows nothing of tables.
 */
package dev.bulkhead.connector.edge.ingress;
