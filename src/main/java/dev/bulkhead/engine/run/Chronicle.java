package dev.bulkhead.engine.run;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.state.RunRecorder;
import java.io.IOException;

/** Keeps a run's entry in the job's history. */
public interface Chronicle {

    /** On a thread of its own, while the job starts. */
    void begin(JobReport report) throws IOException;

    /** The tables are known. */
    void open(JobReport report) throws IOException;

    void record(JobReport report) throws IOException;

    /** Of a process that has the job to itself. */
    record Own(RunRecorder recorder) implements Chronicle {
        @Override
        public void begin(JobReport report) throws IOException {
            recorder.begin(report);
        }

        @Override
        public void open(JobReport report) throws IOException {
            recorder.open(report);
        }

        @Override
        public void record(JobReport report) throws IOException {
            recorder.record(report);
        }
    }
}
