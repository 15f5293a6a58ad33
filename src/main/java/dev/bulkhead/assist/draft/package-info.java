/** Has a language model write a job file, and holds its answer to the rules of {@code check}. */
package dev.bulkhead.assist.draft;
