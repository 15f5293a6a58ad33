/** Tells which kinds of value a text can be, and respells it as a batch wants it. */
package dev.bulkhead.connector.file.source.value;
