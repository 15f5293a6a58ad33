/**
 * Compares targets with their source in bounded memory, and repairs them. {@link dev.bulkhead.engine.verify.Verification} is the way in.
 */
package dev.bulkhead.engine.verify;
