/**
 * A running job as monitoring tools see it: Prometheus's series, and the routes' MBeans.
 */
package dev.bulkhead.routing.monitor;
