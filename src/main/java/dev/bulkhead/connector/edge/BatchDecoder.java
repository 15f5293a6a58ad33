package dev.bulkhead.connector.edge;

import dev.bulkhead.edge.BatchReader;
import dev.bulkhead.edge.RefusedException;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Lot;
import dev.bulkhead.plugin.Tick;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Answers a call with the rows of the batches that wait. Each batch arrives whole, in the commit that has its receipt. */
final class BatchDecoder implements ChangeDecoder, Lot {

    private static final int PIECE_BYTES = 1 << 20;

    private final Inlets inlets;
    private final Inlet inlet;
    private final RowWriter rows;
    private List<Waiting> lot = List.of();
    private List<Receipt> receipts = List.of();
    private Amount given = new Amount(0, 0);

    /** The calls that were made before it gathered. A later one is for batches that it lacks. */
    private Tick answered = new Tick(0);

    private boolean called;
    private int next;
    private @Nullable BatchReader records;

    BatchDecoder(Inlets inlets, Inlet inlet, RowWriter rows) {
        this.inlets = inlets;
        this.inlet = inlet;
        this.rows = rows;
    }

    @Override
    public String gather(BooleanSupplier stopped) {
        inlets.change(() -> {
            lot = inlet.gather();
            answered = inlets.now();
        });
        return "";
    }

    @Override
    public boolean add(String transaction, byte[] layout, byte[] bytes, int from, int to) {
        called = true;
        if (lot.isEmpty() && !answered.holds(transaction)) {
            inlets.change(inlet::callAgain);
        }
        return true;
    }

    @Override
    public Changes drain() throws RefusedException {
        Changes changes = new Changes(rows.columns());
        while (hasMore() && changes.bytes() < PIECE_BYTES) {
            if (records == null) {
                Waiting batch = lot.get(next++);
                rows.sentBy(batch.sender().spool.agent());
                records = batch.records().read();
            }
            if (records.next()) {
                rows.write(records, changes.add(Changes.Op.INSERT));
            } else {
                records = null;
            }
        }
        given = new Amount(given.rows() + changes.ops().size(), given.bytes() + changes.bytes());
        return changes;
    }

    @Override
    public boolean hasMore() {
        return called && (records != null || next < lot.size());
    }

    @Override
    public Amount given(Amount added) {
        return given;
    }

    @Override
    public Lot lot() {
        return this;
    }

    @Override
    public boolean hasReceipt() {
        return called && !lot.isEmpty();
    }

    @Override
    public boolean awaitsSender() {
        return !hasReceipt();
    }

    @Override
    public Edit receipt(BooleanSupplier stopped) {
        Map<Sender, Mark> last = new LinkedHashMap<>();
        lot.forEach(batch -> last.put(batch.sender(), batch.mark()));
        long now = System.currentTimeMillis();
        receipts = last.entrySet().stream()
                .map(sent -> new Receipt(inlet.table, sent.getKey().slot, sent.getKey().spool, sent.getValue(), now))
                .toList();
        return Edit.all(receipts.stream().map(Receipt::edit).toList());
    }

    @Override
    public void committed() {
        inlets.change(() -> inlet.committed(receipts));
    }

    @Override
    public void fetch(List<List<String>> identities, Batch found) {
        // An agent cannot be asked for a row.
    }

    @Override
    public void cancel() {
        // It waits for nothing.
    }

    @Override
    public void close() {
        if (!called && !lot.isEmpty()) {
            inlets.change(inlet::leftUntried);
        }
    }
}
