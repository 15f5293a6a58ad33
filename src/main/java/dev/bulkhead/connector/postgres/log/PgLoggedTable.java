package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.catalog.SourceCatalog;
import dev.bulkhead.connector.postgres.log.publication.Candidate;
import dev.bulkhead.connector.postgres.log.publication.Mark;
import dev.bulkhead.connector.postgres.log.publication.Survey;
import dev.bulkhead.connector.postgres.server.Errands;
import dev.bulkhead.connector.postgres.server.ServerText;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table whose changes come from pgoutput. If it was locked when the others were described, it is described when it is used. */
final class PgLoggedTable implements LoggedTable {
    /** What the tables of one log have in common. */
    record Origin(Errands errands, String publication, Optional<ServerText> text) {}

    /** The catalog at one moment. */
    private record Sight(Portrait portrait, Fills fills) {}

    private final Origin origin;
    private final Selection selection;
    private @Nullable Shape shape;

    PgLoggedTable(Origin origin, Selection selection, @Nullable Shape shape) {
        this.origin = origin;
        this.selection = selection;
        this.shape = shape;
    }

    static List<LoggedTable> describe(Origin origin, List<Selection> selections) throws SQLException {
        List<LoggedTable> tables = new ArrayList<>();
        for (int from = 0; from < selections.size(); from += SourceCatalog.AT_ONCE) {
            List<Selection> some = selections.subList(from, Math.min(selections.size(), from + SourceCatalog.AT_ONCE));
            Map<Selection, Portrait> portraits =
                    origin.errands().ask(connection -> Portrait.readAll(connection, origin.publication(), some));
            for (Selection table : some) {
                Portrait portrait = portraits.get(table);
                tables.add(new PgLoggedTable(origin, table, portrait == null ? null : portrait.shape()));
            }
        }
        return tables;
    }

    private Shape shape() throws SQLException {
        if (shape == null) {
            shape = origin.errands()
                    .ask(connection -> Portrait.read(
                                    connection,
                                    Portrait.find(connection, origin.publication(), selection)
                                            .orElseThrow(Survey::missing))
                            .shape());
        }
        return shape;
    }

    @Override
    public TableSchema schema() throws SQLException {
        return shape().scan().schema();
    }

    @Override
    public List<String> identity() throws SQLException {
        return shape().identity();
    }

    @Override
    public ChangeDecoder decoder(RowLayout layout) throws SQLException {
        return decoder(shape(), layout);
    }

    private PgDecoder decoder(Shape table, RowLayout layout) {
        return new PgDecoder(
                table, layout, origin.text(), new Lookups(origin.errands().pool()));
    }

    @Override
    public Turn after(String transaction, byte[] layout, byte[] bytes, int from, int to)
            throws SQLException, TableChangedException {
        Announcement logged = Announcement.read(layout, origin.text());
        Lookups lookups = new Lookups(origin.errands().pool());
        lookups.follow(transaction);
        lookups.catchUp();
        Sight sight =
                look(table -> true).orElseThrow(() -> new TableChangedException("it was renamed, replaced or dropped"));
        Shape next = Shape.of(selection, transition(sight).upTo(logged));
        try (PgDecoder trial =
                decoder(next, new RowLayout(RowFormat.TEXT, next.scan().schema().columns()))) {
            if (!trial.add(transaction, layout, bytes, from, to)) {
                throw new TableChangedException("one of its changes has a label or a column that it has no longer");
            }
        }
        return new Turn(succession(next, sight), false);
    }

    @Override
    public Optional<Succession> loosened() throws SQLException, TableChangedException {
        Optional<Sight> sight = look(table -> true);
        if (sight.isEmpty()) {
            return Optional.empty();
        }
        Blueprint next = transition(sight.get()).loosened();
        return next.fields().equals(shape().blueprint().fields())
                        && next.prerequisites().containsAll(shape().blueprint().prerequisites())
                ? Optional.empty()
                : Optional.of(succession(Shape.of(selection, next), sight.get()));
    }

    @Override
    public Optional<Succession> present(String wanted) throws SQLException, TableChangedException {
        Optional<Sight> sight = look(table -> new Mark(table).shape().equals(wanted));
        return sight.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        succession(Shape.of(selection, transition(sight.get()).whole()), sight.get()));
    }

    /** Empty if the name is no longer this table's, or the table is not as wanted. */
    private Optional<Sight> look(Predicate<Candidate> wanted) throws SQLException {
        Blueprint before = shape().blueprint();
        return origin.errands().ask(connection -> {
            Optional<Candidate> table = Portrait.find(connection, origin.publication(), selection)
                    .filter(found -> found.root().oid() == before.oid())
                    .filter(wanted);
            if (table.isEmpty()) {
                return Optional.empty();
            }
            Portrait portrait = Portrait.read(connection, table.get());
            return Optional.of(new Sight(portrait, new Fills(connection, before, portrait.blueprint())));
        });
    }

    private Transition transition(Sight sight) throws SQLException, TableChangedException {
        return new Transition(shape().blueprint(), sight.portrait());
    }

    private Succession succession(Shape next, Sight sight) throws SQLException, TableChangedException {
        return Successions.between(
                shape().structure(),
                next.structure(),
                number -> sight.fills()
                        .of(sight.portrait().blueprint().field(number).orElseThrow()));
    }
}
