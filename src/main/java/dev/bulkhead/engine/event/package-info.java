/**
 * What a run tells whoever listens to it, cleared of secrets.
 */
package dev.bulkhead.engine.event;
