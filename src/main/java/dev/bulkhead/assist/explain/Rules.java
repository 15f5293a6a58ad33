package dev.bulkhead.assist.explain;

import static dev.bulkhead.model.Remedy.advice;
import static dev.bulkhead.model.Remedy.setting;

import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.TableFailure;
import java.util.List;

/** What each cause means, and the remedies that are the same on every database. */
final class Rules {
    /** @param remedies they come after the database's own SQL, except that nothing destructive comes before them */
    record Rule(String meaning, List<Remedy> remedies) {}

    private static final Remedy SET_ASIDE = setting(
            "Have the refused rows set aside as dead letters, up to dead_letters.max_rows, and the others copied.",
            "dead_letters.enabled=true");
    private static final Remedy MEND_ROWS = advice("Correct the rows at the source. The message names only the first.");
    private static final Remedy LEAVE_OUT =
            advice("Leave the column out with the table's columns in source.tables, or convert it in a query.");

    private Rules() {}

    static Rule of(TableFailure failure, boolean streams) {
        Evidence evidence = failure.evidence();
        Remedy hint = advice(failure.hint());
        return switch (evidence.cause()) {
            case MISSING_TABLE ->
                rule(
                        "The job names a table that the source does not have, or does not show to its user.",
                        evidence.name().isEmpty()
                                ? hint
                                : advice("In source.tables, spell the name as the source does: " + evidence.name()));
            case NO_PRIVILEGE ->
                rule(
                        evidence.atSource()
                                ? "The job's user may not read the table."
                                : "The job's user may not create or write the target.",
                        advice("Have the job log in as a user who may, or list the table under source.exclude."));
            case NO_CREATE_PRIVILEGE ->
                rule("The job's user may not create the target.", advice("Choose another schema with sink.schema."));
            case NOT_OWNER -> rule("The target is to be recreated, and belongs to another user.", hint);
            case ROW_SECURITY ->
                rule(
                        evidence.atSource()
                                ? "Row security would hide rows from the job's user, so the copy would be incomplete."
                                : "Row security keeps the job's user from writing the rows.",
                        advice("Have the job log in as the table's owner, or as a role that has BYPASSRLS."));
            case NO_REPLICA_IDENTITY ->
                rule(
                        "The source's log would not say which row an update or a delete concerns.",
                        advice(
                                "Give the table a primary key that is not deferrable, and let the job read all its columns."));
            case UNLOGGED ->
                rule(
                        "The table is unlogged, so its changes cannot be followed.",
                        advice("Copy it in a batch job, and list it under source.exclude here."));
            case NOT_PUBLISHED ->
                rule(
                        "The table is not in the job's publication, and the job's user may not add it.",
                        advice("Have the job log in as the owner of both."));
            case UNREADABLE ->
                rule(
                        "The source could not give the rows as the job asks for them.",
                        advice(
                                "If the table has a where or a query in source.tables, correct it: it has to work for every row."),
                        advice(
                                "Otherwise correct the row or the view at the source, or leave the column out with columns."));
            case MISSING_TARGET ->
                streams
                        ? rule(
                                "The target does not exist.",
                                advice(
                                        "Put the target back, or have it created and copied afresh with bulkhead resync."),
                                hint)
                        : rule(
                                "The target does not exist.",
                                setting(
                                        "Let the job create it.",
                                        "sink.schema_save_mode=CREATE_SCHEMA_WHEN_NOT_EXIST"));
            case NAME_TAKEN ->
                rule(
                        "Something that cannot take rows, such as a view, has the target's name.",
                        advice(
                                "Give the target another name with a rename_table transform, or all targets with sink.table."));
            case HOLDS_ROWS ->
                rule(
                        "The target already holds rows, and the job does not say that more may join them.",
                        advice("Move those rows elsewhere, or choose another target."),
                        setting("Add to them.", "sink.data_save_mode=APPEND_DATA")
                                .losing("in every target without a key, rows that were copied before are doubled"),
                        setting("Replace them.", "sink.data_save_mode=DROP_DATA")
                                .losing("the present rows of every target that the job copies to are deleted"));
            case MISSING_COLUMN ->
                streams
                        ? rule("The target lacks a column that the source has.", LEAVE_OUT)
                        : rule(
                                "The target lacks a column that the source has.",
                                setting("Let the job add missing columns, and their types.", "sink.evolve=true"),
                                LEAVE_OUT);
            case REQUIRED_COLUMN ->
                rule(
                        "The target requires a value in a column that the source does not have.",
                        advice("Give the column a default at the target, or a value with an add_constants transform."));
            case NARROW_COLUMN -> rule("A column of the target cannot hold the source's values.", LEAVE_OUT);
            case NO_TYPE ->
                rule(
                        "The sink has no type for a column.",
                        advice("Choose a type that the sink has with sink.types, or create the missing one there."),
                        LEAVE_OUT);
            case TARGET_ALTERED ->
                rule(
                        "A column was dropped or renamed at the target while the job wrote to it.",
                        advice(
                                "Undo that change, or have the table tried again and explained once more: it then names the column."));
            case SCHEMA_CHANGE -> rule("The source's structure has changed, and the target has not followed.", hint);
            case CHANGE_REFUSED ->
                rule(
                        "The source's structure has changed, and something at the sink keeps the target from following.",
                        advice(
                                "Remove the obstacle that the message names, such as a view on the column or rows that do not fit. The job then makes the change itself."));
            case COPY_LIMIT ->
                rule(
                        "The table needs a fresh copy, and has had as many in an hour as the job allows.",
                        advice(
                                "Have it copied now with bulkhead resync, and mend what the message gives as the reason."),
                        advice("Raise multi_table.max_fresh_copies."));
            case NULL_VALUE -> ofRows("A row has NULL where the target requires a value.");
            case CHECK -> ofRows("A row fails a check constraint of the target.");
            case DUPLICATE -> ofRows("A row repeats a value that has to be unique in the target.");
            case FOREIGN_KEY ->
                rule(
                        "A row breaks a foreign key of the target.",
                        advice("Copy the table that the key refers to as well."),
                        MEND_ROWS,
                        SET_ASIDE);
            case TRIGGER ->
                rule(
                        "A trigger or function at the sink refused a row.",
                        advice("Correct the rows at the source, or have the trigger let the job's user pass."),
                        SET_ASIDE);
            case BAD_ROW -> rule("A row has a value that cannot be written as it is.", hint, SET_ASIDE);
            case LETTER_LIMIT -> rule("More rows are refused than the job may set aside as dead letters.", hint);
            case TRANSFORM -> rule("One of the job's transforms does not fit the table or one of its rows.", hint);
            case LOCKED ->
                rule(
                        "Another session kept the table locked for longer than the job waits.",
                        advice("Try again when that session has finished, or raise multi_table.lock_timeout."));
            case STALLED ->
                rule(
                        "The table made no progress for as long as the job waits.",
                        advice("Let any open transaction on the table finish, and speed up its "
                                + (evidence.atSource() ? "where or query" : "triggers")
                                + ". If it is just slow, raise checkpoint.timeout."));
            case INTERRUPTED ->
                rule(
                        "The table's work was cut off on every try, while the server went on answering.",
                        advice("See in the server's log what ends it: a trigger, a time limit, a deadlock or a proxy."),
                        hint);
            case UNKNOWN ->
                rule(
                        "The table failed in " + failure.phase().label()
                                + ", for a reason that only its message gives.",
                        hint);
        };
    }

    private static Rule ofRows(String meaning) {
        return rule(meaning, MEND_ROWS, SET_ASIDE);
    }

    private static Rule rule(String meaning, Remedy... remedies) {
        return new Rule(meaning, List.of(remedies));
    }
}
