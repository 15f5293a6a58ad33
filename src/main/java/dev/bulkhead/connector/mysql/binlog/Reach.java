package dev.bulkhead.connector.mysql.binlog;

/** The transactions that a binary log has had up to some point, in one of the three ways that servers count them. */
public sealed interface Reach permits GtidRanges, DomainGtids, FileOffset {

    /** Reads a {@link #text}. */
    static Reach parse(String text) {
        String rest = text.substring(text.indexOf('=') + 1);
        if (text.startsWith(GtidRanges.LABEL)) {
            return GtidRanges.parse(rest);
        }
        return text.startsWith(DomainGtids.LABEL) ? DomainGtids.parse(rest) : FileOffset.decode(rest);
    }

    /** Printable ASCII without spaces. */
    String text();

    /** False for a transaction that is named in another of the ways. */
    boolean holds(String transaction);

    boolean includes(Reach other);

    /** This and one more transaction, which ends at the given place. */
    Reach after(String transaction, FileOffset end);
}
