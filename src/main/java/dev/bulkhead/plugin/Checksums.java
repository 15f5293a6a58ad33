package dev.bulkhead.plugin;

import dev.bulkhead.model.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a reader's server can compute, so that equal rows need not travel. It sees the same rows as the reader,
 * and may be asked whenever no chunk is being read.
 */
public interface Checksums {

    /** Two servers that give the same answer compute the same sums, and spell the values of one type alike. */
    String product();

    /** Whether every change to a value of this column would show in a sum. */
    boolean covers(Column column);

    /** The sums of those buckets that have rows in the chunk's range. */
    Map<Integer, Sum> sum(Chunk chunk, Recipe recipe) throws Exception;

    /** The rows of the chunk's range that lie in these buckets, as a chunk that fits any view. */
    Chunk within(Chunk chunk, Recipe recipe, Set<Integer> buckets);

    /**
     * What to sum.
     *
     * @param key the columns whose values decide on a row's bucket
     * @param seed makes rows whose hashes meet by chance in one run differ in the next
     */
    record Recipe(List<Column> columns, List<Column> key, int buckets, int seed) {}

    /** Some rows' number, and the sum of their 64-bit hashes. Unlike under XOR, duplicates do not cancel. */
    record Sum(long rows, long hash) {

        public Sum plus(Sum other) {
            return new Sum(rows + other.rows, hash + other.hash);
        }
    }
}
