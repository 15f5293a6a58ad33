/**
 * A running job's endpoint, and the client by which commands reach it. The console is plain JavaScript modules among the resources.
 */
package dev.bulkhead.http;
