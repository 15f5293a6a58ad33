package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Condition;
import dev.bulkhead.engine.cluster.Standings;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.run.Oversight;
import dev.bulkhead.engine.run.Try;

/** One worker's try in one term. */
record Shift(Term term, Try own, Oversight oversight) {

    /** The failure policy, for what only all workers' tables together show. */
    void judge(Standings standings) {
        Condition all = standings.condition();
        if (all.failures() > 0) {
            oversight.judge(all.failures());
        }
        if (standings.isWhole() && all.down() && all.progress().total() > 0) {
            oversight.exhaust();
        }
    }
}
