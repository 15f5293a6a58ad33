package dev.bulkhead.bench;

import java.util.List;

final class Codecs implements Workload {
    @Override
    public Report run(Effort effort) {
        return new Report("", List.of());
    }
}
