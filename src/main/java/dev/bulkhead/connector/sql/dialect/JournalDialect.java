package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What one kind of database adds to {@code SqlJournal}. Connections are in a transaction, which the caller ends. */
public interface JournalDialect {
    String TABLE = "_bulkhead_journal";

    /** Keeps it out of the user's way, where a schema is cheap. */
    String OWN_SCHEMA = "_bulkhead";

    /** What follows the table's name in {@code CREATE TABLE}, given the database's type for texts of any length. */
    static String columns(String longText) {
        return " (job VARCHAR(100) NOT NULL, kind VARCHAR(16) NOT NULL, subject VARCHAR(32) NOT NULL, seq BIGINT NOT NULL,"
                + " format_version INTEGER NOT NULL, writer VARCHAR(64) NOT NULL, body " + longText
                + " NOT NULL, PRIMARY KEY (job, kind, subject, seq))";
    }

    /** What tells two jobs of one name apart, where sinks that are different databases can see one journal. */
    default String scope() {
        return "";
    }

    /** The journal tables that this user can read and write, the most fitting first. */
    List<TablePath> find(Connection connection) throws SQLException;

    /** Whether a job that is in none of them may use this one. */
    default boolean suits(TablePath journal, List<String> schemas) {
        return true;
    }

    /** Creates one and commits; nothing if the user may not. */
    Optional<TablePath> create(Connection connection, List<String> schemas) throws SQLException;

    /** The clause that makes a query lock its rows against updates, but not against other such queries. */
    Optional<String> shareLock();

    /** Whether a statement that updates a table can lock another of its rows in a subquery. */
    default boolean locksInSubqueries() {
        return false;
    }

    /** How a parameter is written in the statements that {@link #keepPlanned} gets. */
    default String parameter(int number) {
        return "?";
    }

    /** Has the session keep a plan for a statement that most commits run, if that is worth it. */
    default void keepPlanned(Connection connection, Routine routine) throws SQLException {}

    /** How that statement is run from then on, with the same parameters. */
    default String planned(Routine routine) {
        return routine.sql();
    }

    /** A statement that is run often, and the types of its parameters. */
    record Routine(String name, List<String> types, String sql) {}

    /** Nothing where one session cannot end another. */
    Optional<Crew> crew(String job);

    /** The sessions that write for one job, whichever process they belong to. */
    interface Crew {
        /** Marks the session as one of them for as long as it lasts. */
        void enlist(Connection connection) throws SQLException;

        /** The server's number for the session, without asking the server. */
        long number(Connection connection) throws SQLException;

        /** The numbers of those that this user may end. */
        List<Long> members(Connection connection) throws SQLException;

        /** Has the server end the session, if it is still there. */
        void dismiss(Connection connection, long member) throws SQLException;
    }
}
