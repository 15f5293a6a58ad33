/** SeaTunnel's dialect of HOCON, with its includes and variables. It knows no plugin. */
package dev.bulkhead.seatunnel.hocon;
