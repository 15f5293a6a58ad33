package dev.bulkhead.connector.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.kafka.decode.Message;
import dev.bulkhead.connector.kafka.decode.Reading;
import dev.bulkhead.connector.kafka.decode.Shape;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Lot;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One table, for one copy. That has no rows: it makes the target, and commits the offsets from which the messages follow. */
final class TopicTable implements SourceTable, Lot {

    /** The engine asks for a table without its rows by a condition. */
    private static final Optional<String> NO_ROWS = Optional.of("1 = 0");

    private final Intake intake;
    private final Ledger ledger;
    private final Selection selection;
    private final Supplier<Optional<Restart>> plan;
    private @Nullable Shape shape;
    private Map<TopicPartition, Long> offsets = Map.of();
    private Optional<Receipt> receipt = Optional.empty();
    private Serial seam = new Serial(0, 0);

    /** @param plan gives nothing if the table is only looked at */
    TopicTable(Intake intake, Selection selection, Supplier<Optional<Restart>> plan) {
        this.intake = intake;
        this.ledger = intake.ledger();
        this.selection = selection;
        this.plan = plan;
    }

    static Optional<Refusal> objection(Selection selection) {
        return selection.query().isPresent()
                        || (selection.where().isPresent() && !selection.where().equals(NO_ROWS))
                ? Optional.of(
                        Refusal.ofTable("a Kafka source runs no where or query", "Use a transform of type sql instead"))
                : Optional.empty();
    }

    @Override
    public synchronized String gather(BooleanSupplier stopped) throws Exception {
        Optional<Exception> obstacle =
                Optional.ofNullable(ledger.troubles().get(selection.path())).or(() -> objection(selection));
        if (obstacle.isPresent()) {
            throw obstacle.get();
        }
        Optional<Restart> restart = plan.get();
        Optional<String> loss;
        synchronized (ledger) {
            Recipient table = ledger.table(selection.path());
            offsets = restart.map(planned -> planned.offsets(table))
                    .orElseGet(() -> table.tracks.stream()
                            .collect(Collectors.toMap(track -> track.partition.id, track -> track.first)));
            seam = new Serial(ledger.number(), 0);
            loss = table.loss();
        }
        Reading reading = intake.subscription().reading(selection);
        Optional<Structure> held = restart.flatMap(Restart::held);
        if (held.isEmpty()
                && loss.isPresent()
                && restart.filter(Restart::forgives).isEmpty()) {
            throw Loss.refusal(loss.get());
        }
        shape = held.isPresent()
                ? Shape.recall(reading, held.get())
                : intake.sampler().shape(reading, sampled(restart), stopped);
        return "";
    }

    /** A table that stands in for a topic has the offsets that are nobody's, which may be lost as well. */
    private Map<TopicPartition, Long> sampled(Optional<Restart> restart) {
        Map<TopicPartition, Long> from = new HashMap<>(offsets);
        synchronized (ledger) {
            ledger.topics().stream()
                    .filter(topic -> topic.isOrphaned() && topic.namesake.equals(selection.path()))
                    .flatMap(topic -> topic.partitions.stream())
                    .filter(partition -> partition.stray != Track.NONE)
                    .forEach(partition -> {
                        restart.filter(Restart::forgives).ifPresent(ordered -> ordered.forgive(partition));
                        from.put(partition.id, partition.stray == Track.NONE ? partition.head : partition.stray);
                    });
        }
        return from;
    }

    synchronized Shape shape() throws Exception {
        if (shape == null) {
            String unused = gather(() -> false);
        }
        return requireNonNull(shape);
    }

    @Override
    public synchronized TableReader open() throws Exception {
        return new TopicReader(shape().structure(), seam, plan.get().isPresent());
    }

    @Override
    public boolean hasReceipt() {
        return true;
    }

    @Override
    public synchronized Edit receipt(BooleanSupplier stopped) {
        Restart restart = plan.get().orElseThrow();
        Optional<Cut> cut;
        synchronized (ledger) {
            cut = ledger.table(selection.path()).receipt.flatMap(Receipt::cut).filter(any -> !restart.anew());
        }
        receipt = Optional.of(new Receipt(
                selection.path(), restart.target(), ledger.edition(), restart.exclusive(), Map.copyOf(offsets), cut));
        return receipt.get().edit();
    }

    @Override
    public synchronized void committed() {
        Restart restart = plan.get().orElseThrow();
        Optional<String> passedOver;
        synchronized (ledger) {
            Recipient table = ledger.table(selection.path());
            passedOver = restart.passedOver(table);
            restart.settle(table, offsets);
            table.reopen(receipt.orElseThrow());
            List<Message> unused = ledger.samples().take(table.path);
        }
        passedOver.ifPresent(
                loss -> intake.warnings().warn(selection.path(), "It goes on as ordered, although " + loss + "."));
    }

    @Override
    public Lot lot() {
        return this;
    }

    @Override
    public long estimatedRows() {
        return 0;
    }
}
