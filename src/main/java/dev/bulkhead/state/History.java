package dev.bulkhead.state;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The runs that a store holds, as a {@link RunRecorder} wrote them. */
public record History(StateStore store) {
    private static final String RUNS = "run/";

    /** The oldest first. */
    public List<PastRun> runs() throws IOException {
        // A process may start or end meanwhile, and must pass for dead in neither case.
        boolean aliveBefore = store.hasWriter();
        List<PastRun> runs = recorded();
        boolean alive = aliveBefore || store.hasWriter();
        for (int at = 0; at < runs.size(); at++) {
            if (runs.get(at).status() == JobStatus.RUNNING && !(alive && at == runs.size() - 1)) {
                runs.set(at, runs.get(at).dead());
            }
        }
        return runs;
    }

    public List<TableStatus> tables(PastRun run) throws IOException {
        List<TableStatus> tables = new ArrayList<>();
        store.scan(tablesOf(run.number()), entry -> tables.add(entry.decode(StatusJson::readTable)));
        tables.sort(Comparator.comparing(TableStatus::table));
        return tables;
    }

    public JobReport report(String job, PastRun run) throws IOException {
        return new JobReport(job, run.kind(), run.status(), run.error(), run.failedFast(), tables(run), run.elapsed())
                .by(run.workers());
    }

    List<PastRun> recorded() throws IOException {
        List<PastRun> runs = new ArrayList<>();
        store.scan(RUNS, entry -> runs.add(entry.decode(PastRun::read)));
        return runs;
    }

    static String keyOf(long run) {
        return RUNS + ordered(run);
    }

    static String tablesOf(long run) {
        return "table/" + ordered(run) + "/";
    }

    /** Text that sorts as the number does, and stays short: a letter for the count of digits, then the digits. */
    static String ordered(long number) {
        String digits = Long.toString(number);
        return (char) ('a' + digits.length() - 1) + digits;
    }

    /** Whether a worker of this gathering has recorded how its run ended. */
    public boolean hasEnded(String gathering) throws IOException {
        List<PastRun> runs = recorded();
        if (runs.isEmpty()) {
            return false;
        }
        PastRun latest = runs.get(runs.size() - 1);
        return latest.status() != JobStatus.RUNNING && new SharedPen(gathering).continues(latest, store);
    }
}
