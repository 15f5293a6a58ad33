/**
 * Dead letters: rows that cannot be copied are set aside while their table goes on. A letter is a few notes in the
 * sink's journal, which commit with the rows around it. The state store holds a copy, or the only one where the sink
 * keeps no journal.
 */
package dev.bulkhead.engine.letters;
