package dev.bulkhead.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Keeps a table's changes from its target. */
final class SinkSiege implements Siege {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    /** Keeps the rows that only stir a table apart from those that a constraint refuses. */
    private static final long STIRRING = -1_000_000_000L;

    private final Fault fault;
    private final Rig rig;
    private final Sink.Remedy remedy;
    private int stirs;

    SinkSiege(Fault fault, Rig rig) {
        this.fault = fault;
        this.rig = rig;
        remedy = switch (fault.kind()) {
            case CONSTRAINT -> rig.sink().constrain(table(), fault.mark(), rig.source());
            case LOCK -> rig.sink().lock(table());
            default -> rig.sink().revoke(table());
        };
        stir();
    }

    @Override
    public Fault fault() {
        return fault;
    }

    /** Gives the table a row, and deletes the one before unless it is a ledger, so that the job has to meet the fault. */
    @Override
    public void stir() {
        long id = STIRRING * fault.number() - ++stirs;
        rig.source().insist("INSERT INTO " + table() + " (id, n, note) VALUES (" + id + ", 0, '" + token() + "')");
        if (!SourceTable.isLedger(table())) {
            rig.source().insist("DELETE FROM " + table() + " WHERE id = " + (id + 1));
        }
    }

    private String token() {
        return "stirred by fault " + fault.number() + ".";
    }

    @Override
    public boolean press() throws IOException {
        if (fault.kind() != Kind.DAMAGE_BACKLOG) {
            return true;
        }
        stir();
        List<Path> files = new ArrayList<>();
        Wait.until(PATIENCE, () -> {
            rig.workers().forEach(worker -> files.addAll(worker.disk().backlogsWith(token())));
            return !files.isEmpty();
        });
        boolean damaged = false;
        for (Path file : files) {
            damaged |= damage(file);
        }
        return damaged;
    }

    /** Removes the file, cuts it short, or changes a letter of a row, which only a checksum can tell. */
    private boolean damage(Path file) throws IOException {
        if (fault.variant() % 3 == 0) {
            return Files.deleteIfExists(file);
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            int place = Files.readString(file, ISO_8859_1).lastIndexOf(token());
            if (place >= 0 && fault.variant() % 3 == 1) {
                channel.truncate(place);
            } else if (place >= 0) {
                channel.write(ByteBuffer.wrap(new byte[] {'X'}), place);
            }
            return place >= 0;
        } catch (NoSuchFileException replayed) {
            return false;
        }
    }

    @Override
    public void lift() {
        remedy.apply();
    }
}
