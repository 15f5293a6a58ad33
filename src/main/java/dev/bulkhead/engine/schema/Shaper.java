package dev.bulkhead.engine.schema;

import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.SchemaChange;
import dev.bulkhead.model.SchemaChange.AddKey;
import dev.bulkhead.model.SchemaChange.AlterColumn;
import dev.bulkhead.model.SchemaChange.DropColumn;
import dev.bulkhead.model.SchemaChange.DropKey;
import dev.bulkhead.model.SchemaEvent;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Evolution;
import dev.bulkhead.plugin.Evolution.Behavior;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Keeps one table's target in the shape of its source. Only the table's one slice or copy changes it; any thread may look. */
public final class Shaper {
    /** What the tables of a try share. */
    public record Ends(ChangeLog log, Sink sink, Journal journal, JobListener listener, Clock clock) {}

    private final Ends ends;
    private final Function<TablePath, Object> turns;
    private final TablePath path;
    private volatile Optional<Shaping> shaping;

    /** {@code turns} gives the lock by which the tables of one target alter it one after the other. */
    Shaper(Ends ends, Function<TablePath, Object> turns, TablePath path, Optional<Shaping> recorded) {
        this.turns = turns;
        this.ends = ends;
        this.path = path;
        this.shaping = recorded;
    }

    /** Empty until the table's first copy has begun, or even until it has arrived. */
    public Optional<Shaping> current() {
        return shaping;
    }

    public boolean owes() {
        return shaping.filter(known -> !known.owed().isEmpty()).isPresent();
    }

    public List<SchemaEvent> history() {
        return shaping.map(Shaping::history).orElse(List.of());
    }

    /** Records it, in whichever transaction this joins. Once that has committed, it has to be {@link #accept}ed. */
    public Edit edit(Shaping next) {
        return Edit.replacing(ShapingJson.note(path, next));
    }

    public void accept(Shaping next) {
        shaping = Optional.of(next);
    }

    void forget() {
        shaping = Optional.empty();
    }

    private void record(Shaping next) throws Exception {
        if (!shaping.equals(Optional.of(next))) {
            ends.journal().write(Step.ALTER, edit(next));
            accept(next);
        }
    }

    /** What follows from a change of structure at this place in the log. Nothing is owed before it. */
    public Shaping after(Succession succession, String epoch, Destination destination) throws TableChangedException {
        Shaping before = shaping.orElseThrow();
        boolean touchesRows = !succession.renamed().isEmpty()
                || succession.added().entrySet().stream()
                        .anyMatch(added -> added.getValue().isPresent()
                                || before.kept().contains(added.getKey())
                                || before.structure()
                                        .schema()
                                        .column(added.getKey())
                                        .isPresent());
        if (destination.hasOtherTables() && touchesRows) {
            throw new TableChangedException(
                    "its columns have changed, and its rows share their target with other tables'");
        }
        return before.succeed(succession, epoch);
    }

    /** Makes the changes that the target is owed. */
    public void pay(Destination wanted, Attempt attempt) throws Exception {
        // Other tables still need the columns and the key of a merged target.
        Destination destination = wanted.merged() ? lenient(wanted) : wanted;
        while (owes()) {
            attempt.enterUnwatched(Phase.SCHEMA_CHANGE);
            Shaping before = shaping.orElseThrow();
            SchemaChange change = destination.hasOtherTables() ? before.owed().get(0) : before.next();
            boolean passedOver = destination.merged() && (change instanceof DropKey || change instanceof AddKey);
            if (!passedOver) {
                synchronized (turns.apply(destination.target())) {
                    ends.sink().applySchemaChange(change, before.structure().schema(), destination);
                }
            }
            boolean keeps = destination.evolution().behavior() == Behavior.LENIENT && change instanceof DropColumn;
            String told = change.description() + (keeps || passedOver ? " (not at the target)" : "");
            record(before.made(change, keeps, new SchemaEvent(ends.clock().instant(), before.epoch(), told)));
            ends.listener().schemaChanged(path, told);
        }
    }

    /**
     * Readies the target for a copy that has this structure.
     *
     * @return what holds once the copy has arrived
     */
    public Shaping prepare(Structure next, String epoch, Destination destination, Attempt attempt) throws Exception {
        attempt.enterUnwatched(Phase.SINK_INIT);
        // An inbox has chosen what to bring by the target as it is.
        if (ends.log().inbox().isEmpty()) {
            ends.sink().withdraw(destination);
        }
        Optional<Shaping> held = shaping.filter(known -> known.target().equals(destination.target())
                && known.structure().schema().dialect().equals(next.schema().dialect()));
        if (held.isEmpty() || (!held.get().isRenaming() && !ends.sink().holds(destination, false))) {
            Shaping first = Shaping.first(destination.target(), next, history());
            // A target that is there has to follow even if the source changes before any copy has arrived.
            if (held.isEmpty() && ends.sink().holds(destination, false)) {
                record(first.settled(Shaping.UNFILLED));
            }
            return first;
        }
        boolean filled = held.get().hasFilled(destination.target());
        Destination careful = filled || destination.replacesRows() ? destination : lenient(destination);
        payLoosely(held.get().settled(filled ? Shaping.REFILLING : Shaping.UNFILLED), careful, attempt);
        Shaping paid = shaping.orElseThrow();
        payLoosely(paid.succeed(relate(paid.structure(), next, destination), epoch), careful, attempt);
        Shaping loose = shaping.orElseThrow();
        return loose.succeed(Succession.byName(loose.structure(), next), epoch);
    }

    /** For a target with rows that are not this table's. */
    private static Destination lenient(Destination destination) {
        Evolution wish = destination.evolution();
        return wish.behavior() == Behavior.EVOLVE
                ? destination.evolving(new Evolution(Behavior.LENIENT, wish.addsColumns()))
                : destination;
    }

    /** Whoever changes a column's type by hand is not asked to give its constraints up for that. */
    private void payLoosely(Shaping strict, Destination destination, Attempt attempt) throws Exception {
        boolean byHand = destination.evolution().behavior() == Behavior.QUARANTINE
                && strict.owed().stream().anyMatch(change -> change instanceof AlterColumn alter && alter.retypes());
        Shaping due = byHand ? strict : strict.slackened();
        attempt.enterUnwatched(Phase.SCHEMA_CHANGE);
        record(due);
        pay(destination, attempt);
    }

    /** A column whose formula has changed is made anew, since no target would compute it again, or store a virtual one. */
    private Succession relate(Structure before, Structure next, Destination destination) {
        // The log is asked in any case, since it may refuse what has become of the table.
        Succession logged = ends.log().relate(before, next);
        Succession related = destination.hasOtherTables() ? Succession.byName(before, next) : logged;
        Map<String, Optional<String>> added = new HashMap<>();
        related.added().keySet().forEach(name -> added.put(name, Optional.empty()));
        for (Column earlier : before.schema().columns()) {
            next.schema()
                    .column(related.renamed().getOrDefault(earlier.name(), earlier.name()))
                    .filter(later -> later.generator() instanceof Generator.Computed formula
                            ? !formula.equals(earlier.generator())
                            : earlier.generator() instanceof Generator.Computed lost && !lost.stored())
                    .ifPresent(later -> added.put(later.name(), Optional.empty()));
        }
        return new Succession(next, related.renamed(), added);
    }
}
