/**
 * What a user adds to a job: route files, Camel's properties, steps, listeners, and a sink that is a route.
 */
package dev.bulkhead.routing.hook;
