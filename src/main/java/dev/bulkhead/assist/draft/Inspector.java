package dev.bulkhead.assist.draft;

import dev.bulkhead.assist.privacy.DraftGuard;
import dev.bulkhead.assist.privacy.Redactor;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.model.Printable;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import dev.bulkhead.routing.hook.Additions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Validates a draft as {@code check} does a file. It connects to nothing. The guard goes first, since validation follows references. */
record Inspector(Redactor redactor, DraftGuard guard, Connectors connectors) {

    static final String NAME = "draft";

    /** @param reachable the job, if its variables are all set and it holds nothing that the user has to read first */
    record Finding(Outcome outcome, Optional<Job> reachable) {}

    Finding inspect(Reply reply) {
        if (reply.yaml().isEmpty()) {
            return new Finding(new Outcome.Question(reply.remark()), Optional.empty());
        }
        String yaml = reply.yaml().get();
        try {
            if (!reply.closed()) {
                throw mistake(Origin.NOWHERE, "the file's fence is not closed, so its end may be missing");
            }
            return valid(yaml, reply.remark());
        } catch (InvalidJobException invalid) {
            List<Mistake> mistakes = invalid.mistakes().stream()
                    .map(mistake -> new Mistake(mistake.origin(), redactor.conceal(mistake.message())))
                    .toList();
            return new Finding(new Outcome.Invalid(yaml, reply.remark(), mistakes), Optional.empty());
        }
    }

    /** With its real secrets. A variable that is not set is a mistake here. */
    Job job(String yaml, String defaultName) {
        admit(yaml);
        Job job = JobFile.parse(yaml, defaultName, redactor.environmentFor(yaml), connectors);
        redactor.know(job.secrets());
        return job;
    }

    private Finding valid(String yaml, String remark) {
        requirePrintable(yaml);
        Entries entries = Entries.of(yaml);
        requireUnhidden(entries);
        DraftGuard.Verdict verdict = admit(yaml);
        StandIns unset = new StandIns(entries, redactor.environmentFor(yaml));
        Job job = unset.parse(scope -> JobFile.parse(yaml, NAME, scope, connectors));
        boolean whole = unset.names().isEmpty();
        List<String> warnings = new ArrayList<>(Losses.of(job, entries));
        verdict.cautions().forEach(caution -> warnings.add(caution.toString()));
        if (!job.idleKeys().isEmpty()) {
            warnings.add("In its mode, this job ignores " + String.join(", ", job.idleKeys()) + ".");
        }
        if (whole) {
            redactor.know(job.secrets());
        }
        if (!unset.reachCamel()) {
            Additions.check(job);
        }
        List<String> needed = Stream.concat(redactor.held(yaml).stream(), unset.names().stream())
                .distinct()
                .toList();
        return new Finding(
                new Outcome.Valid(
                        yaml,
                        remark,
                        needed,
                        List.copyOf(warnings),
                        !verdict.mayConnect(),
                        entries.place("source"),
                        entries.place("sink"),
                        Optional.empty()),
                Optional.of(job).filter(any -> whole && verdict.mayConnect()));
    }

    private DraftGuard.Verdict admit(String yaml) {
        DraftGuard.Verdict verdict = guard.inspect(yaml);
        if (!verdict.objections().isEmpty()) {
            throw new InvalidJobException(verdict.objections());
        }
        return verdict;
    }

    /** What the user reads has to be what was validated, and output spells such characters out. */
    private static void requirePrintable(String yaml) {
        List<String> lines = yaml.lines().toList();
        for (int at = 0; at < lines.size(); at++) {
            if (!Printable.of(lines.get(at)).equals(lines.get(at))) {
                throw mistake(
                        Origin.line(at + 1),
                        "it holds a tab or a control character; indent with spaces, and write others as escapes in double quotes");
            }
        }
    }

    /** A name that equals a secret has been starred, and would now be a glob for everything. A mask's own stars are fine. */
    private static void requireUnhidden(Entries entries) {
        for (Entries.Entry entry : entries.all()) {
            if (entry.text().contains("***") && !entry.key().equals("transforms.value")) {
                throw mistake(
                        Origin.line(entry.line()),
                        entry.key()
                                + " holds ***, where a word was hidden because it equals a secret; write a ${VARIABLE} in its place");
            }
        }
    }

    private static InvalidJobException mistake(Origin origin, String message) {
        return new InvalidJobException(List.of(new Mistake(origin, message)));
    }
}
