/** Has a language model write a job file, and holds its answer to the rules of {@code check}. */
@NullMarked
package dev.bulkhead.assist.draft;

import org.jspecify.annotations.NullMarked;
