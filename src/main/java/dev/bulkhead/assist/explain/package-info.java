/** Turns failed tables into causes and remedies, by rules. A model can only add a comment. */
package dev.bulkhead.assist.explain;
