/**
 * What may leave for a language model, and what may come back. The {@link dev.bulkhead.assist.privacy.Redactor} keeps
 * secrets and row values out of texts, every prompt passes the {@link dev.bulkhead.assist.privacy.Gate}, and a drafted
 * job is inspected before anything else reads it.
 */
package dev.bulkhead.assist.privacy;
