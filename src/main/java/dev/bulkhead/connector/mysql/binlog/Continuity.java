package dev.bulkhead.connector.mysql.binlog;

import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Sessions;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.PositionLostException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds positions from which a server's binary log goes on without a gap. */
public record Continuity(BinlogStatus status, Sessions sessions) {

    private static final String FORMS = "Give source.startup as file:offset, such as binlog.000007:4, or as GTIDs";

    public BinlogPosition present() throws SQLException, PositionLostException {
        BinlogPosition now = status.now(status.hasGtids());
        return witnessed(now.reach(), now.witness().place());
    }

    /** The position that a user has written. */
    public BinlogPosition at(String wanted) throws SQLException {
        try {
            Optional<FileOffset> place = FileOffset.parse(wanted);
            BinlogPosition position = place.isPresent() ? atPlace(place.get()) : atGtids(wanted);
            require(position, List.of());
            return position;
        } catch (PositionLostException lost) {
            throw new Refusal(
                    Scope.FATAL,
                    "the job cannot start at " + wanted + ": " + lost.getMessage(),
                    "Give a position that the server's binlog has, or set source.startup: initial",
                    lost);
        } catch (IllegalArgumentException malformed) {
            throw new Refusal(Scope.FATAL, wanted + " is no position in this server's binlog", FORMS, malformed);
        }
    }

    private BinlogPosition atGtids(String wanted) throws SQLException, PositionLostException {
        Reach reach = status.gtids() instanceof DomainGtids state
                ? DomainGtids.parse(wanted).completedFrom(state)
                : GtidRanges.parse(wanted);
        return new BinlogPosition(reach, new BinlogPosition.Witness("none", new FileOffset("none.0", 0), 0));
    }

    private BinlogPosition atPlace(FileOffset place) throws SQLException, PositionLostException {
        FileOffset end = status.files().stream()
                .filter(file -> file.file().equals(place.file()) && file.offset() >= place.offset())
                .findFirst()
                .orElseThrow(() -> new PositionLostException("the server has no such file, or it is shorter"));
        if (place.offset() < FileOffset.FIRST || (place.offset() < end.offset() && !startsTransaction(place))) {
            throw new PositionLostException("no transaction starts there");
        }
        Reach reach = place;
        if (status.gtids() instanceof DomainGtids state) {
            reach = status.gtidsAt(place)
                    .orElseThrow(() -> new PositionLostException("no transaction starts there"))
                    .completedFrom(state);
        }
        return witnessed(reach, place);
    }

    private boolean startsTransaction(FileOffset place) throws SQLException, PositionLostException {
        try (BinlogLink link = BinlogLink.beside(sessions, status.connection())) {
            BinlogEvents events = link.dump(place, 0);
            format(events);
            BinlogEvent first = events.next();
            while (first.type() == BinlogEvent.ENCRYPTION) {
                first = events.next();
            }
            return place.offset() == FileOffset.FIRST || first.mayFollowTransaction();
        } catch (SQLException failure) {
            if (failure.getErrorCode() == Errors.BINLOG_UNAVAILABLE) {
                return false;
            }
            throw failure;
        }
    }

    private BinlogPosition witnessed(Reach reach, FileOffset place) throws SQLException, PositionLostException {
        return new BinlogPosition(reach, new BinlogPosition.Witness(status.server(), place, born(place)));
    }

    /** Fails unless the log has all that follows the position, and all that the others hold. */
    public void require(BinlogPosition from, List<BinlogPosition> reached) throws SQLException, PositionLostException {
        boolean byGtids = !(from.reach() instanceof FileOffset);
        if (byGtids && !status.hasGtids()) {
            throw new PositionLostException("the job's position is in GTIDs, and the server's gtid_mode is not ON");
        }
        String server = status.server();
        List<FileOffset> files = status.files();
        Reach logged = status.reach(byGtids);
        Reach applied = byGtids ? status.gtidsInAnyState() : logged;
        Set<String> compared = new HashSet<>();
        for (BinlogPosition position :
                Stream.concat(Stream.of(from), reached.stream()).toList()) {
            BinlogPosition.Witness witness = position.witness();
            if (witness.server().equals(server)) {
                requireSameFile(witness, files, compared);
            } else if (!byGtids) {
                throw new PositionLostException(
                        "this is another server, and without GTIDs a position holds only on its own");
            }
            if (!logged.includes(position.reach()) && !applied.includes(position.reach())) {
                throw new PositionLostException("the server lacks transactions that the job has had, up to "
                        + position.reach() + ": it is another server, or has been reset or restored");
            }
        }
        offer(from.reach());
    }

    /** A file that is older than all has been purged, which does no harm if nothing in it is still needed. */
    private void requireSameFile(BinlogPosition.Witness witness, List<FileOffset> files, Set<String> compared)
            throws SQLException, PositionLostException {
        FileOffset place = witness.place();
        boolean kept =
                files.stream().anyMatch(end -> end.file().equals(place.file()) && end.offset() >= place.offset());
        boolean same = kept
                ? witness.born() == 0 || !compared.add(place.file()) || born(place) == witness.born()
                : files.stream().allMatch(end -> end.number() > place.number());
        if (!same) {
            throw new PositionLostException(
                    "the binlog " + place.file()
                            + " is not the one that the job has read: this is another server, or it has been reset or restored");
        }
    }

    /** From where to read: before the XA transactions that were prepared at the position, if the server has them. */
    public Reach start(BinlogPosition from) throws SQLException {
        try {
            if (from.rewind().isPresent()) {
                offer(from.rewind().get());
            }
            return from.rewind().orElse(from.reach());
        } catch (PositionLostException purged) {
            return from.reach();
        }
    }

    private long born(FileOffset place) throws SQLException, PositionLostException {
        return offer(new FileOffset(place.file(), FileOffset.FIRST)).seconds();
    }

    /** Has the server start sending, and returns the first event of the file that it starts in. */
    BinlogEvent offer(Reach from) throws SQLException, PositionLostException {
        try (BinlogLink link = BinlogLink.beside(sessions, status.connection())) {
            return format(link.dump(from, 0));
        }
    }

    private static BinlogEvent format(BinlogEvents events) throws SQLException, PositionLostException {
        try {
            BinlogEvent event = events.next();
            while (event.type() != BinlogEvent.FORMAT) {
                event = events.next();
            }
            return event;
        } catch (SQLException failure) {
            if (failure.getErrorCode() == Errors.BINLOG_UNAVAILABLE) {
                throw refused(failure);
            }
            throw failure;
        }
    }

    public static PositionLostException refused(SQLException failure) {
        return new PositionLostException("the binlog has been purged, or does not have the job's position ("
                + Errors.message(failure).strip() + ")");
    }
}
