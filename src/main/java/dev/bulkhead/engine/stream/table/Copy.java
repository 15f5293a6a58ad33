package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.resume.Recipe;
import dev.bulkhead.engine.resume.Sequel;
import dev.bulkhead.engine.resume.Stamp;
import dev.bulkhead.engine.resume.Tally;
import dev.bulkhead.engine.schema.Shaping;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.engine.table.TableRun;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** One attempt to give a table's target its rows, from the moment its changes are kept to its arrival. */
public final class Copy implements Sequel {
    private final TableStream table;
    private final ChangeQueue queue;
    private final Bookmark.Origin origin;
    private final Optional<Bookmark> earlier;
    private final boolean mirrors;
    private final String shape;
    private volatile Optional<Shaping> shaping = Optional.empty();
    private volatile Optional<TableRun> run = Optional.empty();
    private volatile boolean abandoned;
    private volatile BooleanSupplier spoiled = () -> false;
    private volatile boolean divisible;
    private volatile String seam = "";
    private volatile String structure = "";
    private volatile Optional<Bookmark> arriving = Optional.empty();

    /** The origin and the shape are what is known of it beforehand. */
    Copy(
            TableStream table,
            ChangeQueue queue,
            Bookmark.Origin origin,
            Optional<Bookmark> earlier,
            boolean mirrors,
            String shape) {
        this.shape = shape;
        this.table = table;
        this.queue = queue;
        this.origin = origin;
        this.earlier = earlier;
        this.mirrors = mirrors;
    }

    public TableStream table() {
        return table;
    }

    /** Whether a user has asked for it. */
    public boolean isOrdered() {
        return mirrors;
    }

    /** The bookmark of a table that starts without its rows, so that only its target has to be made. */
    private Optional<Bookmark> bare() {
        return earlier.filter(last -> last.origin().generation() == origin.generation());
    }

    public Selection selection() {
        Selection wanted = table.entry().selection();
        return bare().isEmpty()
                ? wanted
                : new Selection(wanted.path(), Optional.of("1 = 0"), wanted.columns(), Optional.empty());
    }

    /** Whatever it has had before. */
    public Destination ownDestination() {
        Destination wanted = table.entry().destination();
        return bare().isPresent() ? wanted.appending() : wanted;
    }

    public Destination destination() {
        Destination wanted = table.entry().destination();
        if (bare().isPresent()) {
            return wanted.appending();
        }
        return mirrors
                        || sameTarget().isPresent()
                        || table.shaper()
                                .current()
                                .filter(last -> last.hasFilled(wanted.target()))
                                .isPresent()
                ? wanted.mirroring()
                : wanted;
    }

    private Optional<Bookmark> sameTarget() {
        return earlier.filter(
                last -> last.origin().recipe().target().equals(origin.recipe().target()));
    }

    /**
     * Called before it starts.
     *
     * @param alone whether its rows could be told from all others in the target, were it to end unfinished
     * @param leftRows whether some of them are there
     */
    public void prepare(boolean alone, BooleanSupplier leftRows) {
        divisible = alone;
        spoiled = leftRows;
    }

    public void start(TableRun started) {
        run = Optional.of(started);
        if (abandoned) {
            started.abandon();
        }
    }

    void abandon() {
        abandoned = true;
        run.ifPresent(TableRun::abandon);
    }

    public boolean isAbandoned() {
        return abandoned;
    }

    /** Nothing until it has its first worker. */
    Optional<Long> rows() {
        return run.filter(started -> started.status().state() != TableState.PENDING)
                .map(TableRun::sentRows);
    }

    public void fail(TableFailure failure) {
        table.fail(queue, failure);
    }

    @Override
    public boolean resumes() {
        return false;
    }

    @Override
    public void reshape(TableReader reader, Attempt attempt) throws Exception {
        attempt.enterUnwatched(Phase.SOURCE_INIT);
        Structure next = reader.structure();
        String epoch = reader.seam().text();
        shaping = Optional.of(table.shaper()
                .prepare(next, epoch, table.entry().destination(), attempt)
                .settled(shape));
    }

    @Override
    public boolean begin(TableReader reader, TableSchema schema) throws Exception {
        if (!seam.isEmpty() && spoiled.getAsBoolean()) {
            // Rows of the earlier snapshot are in the target, and only a new copy takes them back.
            abandon();
            throw new TableChangedException("its snapshot was lost");
        }
        seam = bare().isPresent() ? "" : reader.seam().text();
        structure = Recipe.structure(schema);
        return divisible && bare().isEmpty();
    }

    @Override
    public Optional<Edit> arriving(Stamp stamp, Tally tally) {
        boolean created = stamp.footprint().sort() == Footprint.Sort.CREATED
                || shaping.orElseThrow().created()
                || sameTarget().filter(last -> last.origin().created()).isPresent();
        Bookmark next = new Bookmark(
                earlier.map(Bookmark::number).orElse(0L) + 1,
                new Bookmark.Origin(origin.generation(), origin.recipe(), structure, origin.mark(), created),
                bare().map(Bookmark::reach).orElse(new Bookmark.Reach(seam, "", "", 0)),
                0,
                tally.rows());
        arriving = Optional.of(next);
        shaping = shaping.map(known -> known.created(created));
        return Optional.of(next.after(earlier, table.path()).and(table.shaper().edit(shaping.orElseThrow())));
    }

    @Override
    public void arrived() {
        table.shaper().accept(shaping.orElseThrow());
        table.arrived(arriving.orElseThrow());
    }
}
