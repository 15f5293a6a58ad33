package dev.bulkhead.engine.verify;

import dev.bulkhead.job.TablePattern;

/** A pattern that the user gave matches none of the job's tables. Comparing nothing would pass for success. */
public final class UnknownTablesException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    UnknownTablesException(TablePattern pattern) {
        super(pattern + " matches none of the job's tables");
    }
}
