/**
 * Options, declared once with their types and rules. Declarations are data, so that validation and the reference page
 * come from the same source.
 */
package dev.bulkhead.option;
