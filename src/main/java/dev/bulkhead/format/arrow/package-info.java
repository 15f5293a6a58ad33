/** Writes Arrow files. */
package dev.bulkhead.format.arrow;
