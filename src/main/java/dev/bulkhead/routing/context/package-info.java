/**
 * Camel itself, set up for a job: the context, the route files, and the binding of beans.
 */
package dev.bulkhead.routing.context;
