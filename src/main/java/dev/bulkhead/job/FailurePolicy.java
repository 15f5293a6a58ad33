package dev.bulkhead.job;

/** What one table's failure means for the others. */
public enum FailurePolicy {
    FAIL_FAST,
    CONTINUE_OTHER_TABLES
}
