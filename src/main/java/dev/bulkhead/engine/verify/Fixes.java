package dev.bulkhead.engine.verify;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import java.util.EnumMap;
import java.util.Map;

/** What would repair one range of a target. The rows wait on disk, in a file that all tables share. */
final class Fixes {

    /** A changed row can be updated, or else deleted and restored. */
    enum Sort {
        DELETE,
        CHANGE,
        RESTORE,
        INSERT
    }

    /** Takes the rows of one step. */
    interface Step {
        void accept(Batch rows) throws Exception;
    }

    /** Which values of a fix a step needs. */
    enum Part {
        IDENTITY,
        SOURCE,
        SOURCE_AND_OWN
    }

    private static final long NONE = -1;

    private final Scratch scratch;
    private final Shape shape;
    private final int paired;
    private final int all;

    /** An entry is the lines of the source's and the target's row, and a number of copies. */
    private final Map<Sort, Pile> piles = new EnumMap<>(Sort.class);

    Fixes(Scratch scratch, Shape shape) {
        this.scratch = scratch;
        this.shape = shape;
        this.paired = shape.columns().size();
        this.all = paired + shape.own().size();
    }

    void delete(RowCursor target) {
        add(Sort.DELETE, NONE, Lines.put(scratch, target, all), 1);
    }

    void change(RowCursor source, RowCursor target) {
        add(Sort.CHANGE, Lines.put(scratch, source, paired), Lines.put(scratch, target, all), 1);
    }

    void restore(RowCursor source, RowCursor target) {
        add(Sort.RESTORE, Lines.put(scratch, source, paired), Lines.put(scratch, target, all), 1);
    }

    void insert(RowCursor source, long copies) {
        add(Sort.INSERT, Lines.put(scratch, source, paired), NONE, copies);
    }

    /** Nothing more is added. */
    void seal() {
        piles.values().forEach(Pile::flush);
    }

    boolean has(Sort sort) {
        return piles.containsKey(sort);
    }

    boolean isEmpty() {
        return piles.isEmpty();
    }

    void send(Sort sort, Part part, Step step) throws Exception {
        Pile pile = piles.get(sort);
        if (pile == null) {
            return;
        }
        Batch batch = new Batch();
        pile.forEach((sourceLine, targetLine, copies, unused) -> {
            for (long copy = 0; copy < copies; copy++) {
                encode(part, sourceLine, targetLine, new RowEncoder(batch));
                if (batch.isFull()) {
                    step.accept(batch);
                    batch.clear();
                }
            }
            return true;
        });
        if (batch.rows() > 0) {
            step.accept(batch);
        }
    }

    private void add(Sort sort, long sourceLine, long targetLine, long copies) {
        piles.computeIfAbsent(sort, first -> new Pile(scratch)).add(sourceLine, targetLine, copies, NONE);
    }

    private void encode(Part part, long sourceLine, long targetLine, RowEncoder out) {
        if (part == Part.IDENTITY) {
            RowCursor target = Lines.get(scratch, targetLine, all);
            shape.identity().forEach(column -> out.verbatim(target.bytes(), target.start(column), target.end(column)));
        } else {
            RowCursor source = Lines.get(scratch, sourceLine, paired);
            out.verbatim(source.bytes(), source.start(0), source.end(paired - 1));
        }
        if (part == Part.SOURCE_AND_OWN && all > paired) {
            RowCursor target = Lines.get(scratch, targetLine, all);
            out.verbatim(target.bytes(), target.start(paired), target.end(all - 1));
        }
        out.endRow();
    }
}
