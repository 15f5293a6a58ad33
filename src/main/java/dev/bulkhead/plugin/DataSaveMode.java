package dev.bulkhead.plugin;

/** What a run does about the rows that a target already holds. */
public enum DataSaveMode {
    APPEND_DATA,
    DROP_DATA,
    ERROR_WHEN_DATA_EXISTS,
    CUSTOM_PROCESSING
}
