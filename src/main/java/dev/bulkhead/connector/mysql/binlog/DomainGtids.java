package dev.bulkhead.connector.mysql.binlog;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * MariaDB's GTIDs, as in {@code gtid_binlog_state}. A transaction's name is its GTID. Numbers are compared for each
 * server apart, since they may go back within a domain that several servers write to.
 *
 * @param gtids the last of each server in each domain. A domain's very last comes after its others
 */
public record DomainGtids(List<Gtid> gtids) implements Reach {

    static final String LABEL = "domains=";

    public record Gtid(long domain, long server, long number) {

        static Gtid parse(String text) {
            String[] parts = text.split("-", -1);
            if (parts.length != 3) {
                throw new IllegalArgumentException("not a GTID");
            }
            return new Gtid(
                    Integer.toUnsignedLong(Integer.parseUnsignedInt(parts[0])),
                    Integer.toUnsignedLong(Integer.parseUnsignedInt(parts[1])),
                    Long.parseUnsignedLong(parts[2]));
        }

        public boolean sharesOrigin(Gtid other) {
            return domain == other.domain && server == other.server;
        }

        boolean isBefore(Gtid other) {
            return Long.compareUnsigned(number, other.number) < 0;
        }

        @Override
        public String toString() {
            return domain + "-" + server + "-" + Long.toUnsignedString(number);
        }
    }

    /** Throws an {@link IllegalArgumentException} unless the text is a list as the server writes it. */
    static DomainGtids parse(String text) {
        return new DomainGtids(
                text.isBlank()
                        ? List.of()
                        : Stream.of(text.split(",", -1))
                                .map(gtid -> Gtid.parse(gtid.strip()))
                                .toList());
    }

    /** The last of each domain, which is how the server takes and gives a position. */
    List<Gtid> lasts() {
        Map<Long, Gtid> byDomain = new TreeMap<>();
        gtids.forEach(gtid -> byDomain.put(gtid.domain(), gtid));
        return List.copyOf(byDomain.values());
    }

    /** This, followed by the others. */
    public DomainGtids plus(List<Gtid> later) {
        List<Gtid> all = new ArrayList<>(gtids);
        for (Gtid gtid : later) {
            all.removeIf(gtid::sharesOrigin);
            all.add(gtid);
        }
        return new DomainGtids(all);
    }

    /** Adds what other servers had written before this position, as a later state of the log shows it. */
    DomainGtids completedFrom(DomainGtids state) {
        List<Gtid> earlier = state.gtids.stream()
                .filter(old -> lasts().stream().anyMatch(last -> last.domain() == old.domain() && old.isBefore(last)))
                .toList();
        return new DomainGtids(earlier).plus(gtids);
    }

    @Override
    public String text() {
        return gtids.stream().map(Gtid::toString).collect(joining(",", LABEL, ""));
    }

    @Override
    public boolean holds(String transaction) {
        return transaction.indexOf(':') < 0 && holds(Gtid.parse(transaction));
    }

    private boolean holds(Gtid wanted) {
        for (Gtid gtid : gtids) {
            if (gtid.sharesOrigin(wanted)) {
                return !gtid.isBefore(wanted);
            }
        }
        return false;
    }

    @Override
    public boolean includes(Reach other) {
        return other instanceof DomainGtids state && state.lasts().stream().allMatch(this::holds);
    }

    @Override
    public Reach after(String transaction, FileOffset end) {
        return plus(List.of(Gtid.parse(transaction)));
    }

    @Override
    public String toString() {
        return lasts().stream().map(Gtid::toString).collect(joining(","));
    }
}
