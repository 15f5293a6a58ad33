package dev.bulkhead.connector.edge;

import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Lot;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.RowlessReader;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableReader;
import java.util.function.BooleanSupplier;

/** One copy of an input's table. It has no rows: it makes the target, and records that the input is a table. */
record TargetCopy(Inlets inlets, Inlet inlet, Selection selection, Receipts receipts) implements SourceTable, Lot {

    @Override
    public long estimatedRows() {
        return 0;
    }

    @Override
    public TableReader open() {
        return new Empty(Fields.structure(inlet.kind, selection), inlets.now());
    }

    @Override
    public Lot lot() {
        return this;
    }

    @Override
    public boolean hasReceipt() {
        return true;
    }

    @Override
    public Edit receipt(BooleanSupplier stopped) {
        return new InputNote(inlet.table, inlet.kind, receipts.target(inlet.table)).edit();
    }

    @Override
    public void committed() {
        inlets.change(inlet::callAgain);
    }

    private record Empty(
            @Override Structure structure, @Override Position seam) implements RowlessReader {}
}
