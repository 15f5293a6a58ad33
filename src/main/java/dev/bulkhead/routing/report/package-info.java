/**
 * The beans of the routes that tell other systems about a job: tables and topics for its summary, letters and events, and a webhook.
 */
package dev.bulkhead.routing.report;
