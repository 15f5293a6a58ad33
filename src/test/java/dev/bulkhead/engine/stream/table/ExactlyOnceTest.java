package dev.bulkhead.engine.stream.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.backlog.Backlog;
import dev.bulkhead.engine.backlog.BacklogFolder;
import dev.bulkhead.engine.backlog.Parcel;
import dev.bulkhead.engine.stream.Lsn;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.model.TablePath;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Drives a queue and a frontier through random parking, cutting, failing and restarting. Each change is its own number. */
class ExactlyOnceTest {
    private static final TablePath TABLE = new TablePath("", "t");

    @TempDir
    Path folder;

    private final List<Integer> target = new ArrayList<>();
    private final List<List<Integer>> log = new ArrayList<>();
    private Random random;
    private ChangeQueue queue;
    private Bookmark.Reach reach;
    private long offset;
    private long memory;
    private int reading;
    private int dealt;
    private int recordedPosition;
    private Backlog.Extent recordedExtent = Backlog.Extent.NONE;

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachChangeAfterTheSeamArrivesOnceAndInOrder(int seed) throws Exception {
        random = new Random(seed);
        for (int next = 0; log.size() < 40; next += log.get(log.size() - 1).size()) {
            log.add(IntStream.range(next, next + 1 + random.nextInt(9)).boxed().toList());
        }
        int seam = random.nextInt(10);
        reach = new Bookmark.Reach(Integer.toString(seam), "", "", 0);
        restart();
        while (reading < log.size()) {
            switch (random.nextInt(12)) {
                case 0 -> queue.park();
                case 1 -> queue.allowCut();
                case 2 -> checkpoint();
                case 3 -> {
                    if (random.nextInt(3) == 0) {
                        restart();
                    }
                }
                case 4, 5 -> slice(random.nextBoolean() ? 1 + random.nextInt(5) : Integer.MAX_VALUE, true);
                default -> deal();
            }
        }
        while (queue.isDue()) {
            slice(Integer.MAX_VALUE, false);
        }
        assertThat(target)
                .isEqualTo(log.stream().skip(seam + 1L).flatMap(List::stream).toList());
        assertThat(queue.isEmpty()).isTrue();
        assertThat(memory).isZero();
    }

    private void deal() {
        if (reading < log.size()) {
            List<Integer> all = log.get(reading);
            int count = random.nextInt(all.size() - dealt + 1);
            ByteBuffer changes = ByteBuffer.allocate(count * Integer.BYTES);
            all.subList(dealt, dealt + count).forEach(changes::putInt);
            boolean last = dealt + count == all.size() && random.nextBoolean();
            queue.add(
                    new Parcel(
                            Integer.toString(reading),
                            0,
                            dealt,
                            count,
                            new byte[0],
                            changes.array(),
                            null,
                            last ? new Lsn(reading) : null),
                    new Milestone(reading, new Lsn(reading - 1L)));
            dealt = last ? 0 : dealt + count;
            reading += last ? 1 : 0;
        }
    }

    private void slice(int most, boolean disturbed) throws Exception {
        Frontier frontier = new Frontier(reach, Lsn::parse);
        ChangeQueue.Cursor cursor = queue.cursor();
        List<Integer> written = new ArrayList<>();
        for (Optional<Parcel> next = cursor.peek(); next.isPresent(); next = cursor.peek()) {
            Parcel parcel = next.get();
            int had = frontier.had(parcel);
            int upTo = had + Math.min(parcel.count() - had, most - written.size());
            IntStream.range(had, upTo)
                    .forEach(at -> written.add(ByteBuffer.wrap(parcel.changes()).getInt(at * Integer.BYTES)));
            frontier.pass(parcel, upTo);
            if (upTo < parcel.count()) {
                break;
            }
            cursor.pass();
            if (disturbed && random.nextInt(5) == 0) {
                deal();
                queue.park();
            }
        }
        if (!disturbed || random.nextInt(4) > 0) {
            if (frontier.hasMoved() || cursor.offset() != offset) {
                target.addAll(written);
                reach = frontier.reach();
                offset = cursor.offset();
            }
            cursor.consume();
        }
    }

    private void checkpoint() {
        ChangeQueue.Standing standing = queue.standing();
        recordedPosition =
                standing.oldest().map(before -> (int) before.serial()).orElse(reading);
        recordedExtent = standing.parked();
    }

    private void restart() throws Exception {
        BacklogFolder backlogs = new BacklogFolder(folder, Lsn::parse);
        memory = 0;
        queue = new ChangeQueue(backlogs.restore(TABLE, 1, offset, recordedExtent), 0, bytes -> memory += bytes);
        backlogs.sweep();
        reading = recordedPosition;
        dealt = 0;
    }
}
