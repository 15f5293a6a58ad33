package dev.bulkhead.engine.fault;

import dev.bulkhead.model.TableFailure;

/** An error together with what follows from it. The routes tell the three sorts apart by their class. It is
 * unchecked because a circuit breaker would wrap a checked one. */
public abstract sealed class Fault extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private Fault(String message) {
        // The cause is left out on purpose: its text may hold secrets, and Camel would match handlers against it.
        super(message, null, false, false);
    }

    /** The unit of work is delivered again, after a pause in which others have its worker. */
    public static final class Transient extends Fault {

        private static final long serialVersionUID = 1L;

        public Transient(String message) {
            super(message);
        }
    }

    /** The table's breaker opens, and the table is quarantined. */
    public static final class OfTable extends Fault {

        private static final long serialVersionUID = 1L;

        private final transient TableFailure failure;

        public OfTable(TableFailure failure) {
            super(failure.message());
            this.failure = failure;
        }

        public TableFailure failure() {
            return failure;
        }
    }

    /** The job tries again or ends, and no table is blamed. */
    public static final class Shared extends Fault {

        private static final long serialVersionUID = 1L;

        private enum Sort {
            PASSING,
            LASTING,
            MISTAKE
        }

        private final Sort sort;

        private Shared(String message, Sort sort) {
            super(message);
            this.sort = sort;
        }

        /** One that only a person can mend. */
        public static Shared lasting(String message) {
            return new Shared(message, Sort.LASTING);
        }

        /** One that the job's retries may outlast. */
        public static Shared passing(String message) {
            return new Shared(message, Sort.PASSING);
        }

        /** A fault of the command line that shows only once the tables are known. */
        public static Shared mistake(String message) {
            return new Shared(message, Sort.MISTAKE);
        }

        public boolean mayPass() {
            return sort == Sort.PASSING;
        }

        public boolean isMistake() {
            return sort == Sort.MISTAKE;
        }
    }
}
