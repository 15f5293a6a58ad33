package dev.bulkhead.plugin;

/** What a run does about a target's existence. */
public enum SchemaSaveMode {
    CREATE_SCHEMA_WHEN_NOT_EXIST,
    RECREATE_SCHEMA,
    ERROR_WHEN_SCHEMA_NOT_EXIST,
    IGNORE
}
