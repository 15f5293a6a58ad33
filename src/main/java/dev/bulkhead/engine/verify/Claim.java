package dev.bulkhead.engine.verify;

import dev.bulkhead.plugin.SourceTable;

/** Which of a target's rows are the job's, so that one which the source lacks is a difference. */
sealed interface Claim {

    record All() implements Claim {}

    /** Those that the table's {@code where} selects at the target. */
    record Selected(SourceTable rows) implements Claim {}

    /** It cannot be told, so no row counts as extra. */
    record Unknown() implements Claim {}
}
