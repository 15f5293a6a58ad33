/** Splits CSV and JSON Lines into rows of values, without asking what the values mean. */
package dev.bulkhead.connector.file.source.text;
