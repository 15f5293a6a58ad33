package dev.bulkhead.bench.rig;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What one workload has found. */
public record Report(String title, List<Timing> timings, List<String> notes, List<Figure> figures) {

    public Report(String title, List<Timing> timings, Figure... figures) {
        this(title, timings, List.of(), List.of(figures));
    }

    public List<String> lines() {
        List<String> body = new ArrayList<>();
        if (!timings.isEmpty()) {
            body.add(Timing.HEADING);
        }
        timings.forEach(timing -> body.add(timing.line()));
        body.addAll(notes);
        figures.forEach(figure -> body.add(figure.line()));
        return Stream.concat(Stream.of(title), body.stream().map(line -> "  " + line))
                .toList();
    }
}
