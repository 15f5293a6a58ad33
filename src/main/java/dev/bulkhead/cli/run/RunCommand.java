package dev.bulkhead.cli.run;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.state.StateFolder;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code run}: runs a job file. */
public final class RunCommand implements Command {
    private static final String FRESH = "--fresh";

    @Override
    public CommandSpec spec() {
        return Syntax.onJob("run", "Runs a job, or goes on with its unfinished run.", "The job file.")
                .addOption(tables())
                .addOption(fresh())
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        Request request = request(call);
        return run(call.job().load(), request, call);
    }

    static OptionSpec tables() {
        return Syntax.tablesOption("Copies only those of the job's tables that match. May be repeated.");
    }

    static OptionSpec fresh() {
        return Syntax.flag(FRESH, "Starts anew, instead of going on where the job left off.");
    }

    static Request request(Call call) {
        return new Request(
                call.arguments().hasMatchedOption(FRESH) ? Request.Mode.FRESH : Request.Mode.RUN,
                call.tablesOption(),
                Optional.empty());
    }

    public static int run(Job job, Request request, Call call) throws IOException {
        if (job.streaming().isPresent() && !request.tables().isEmpty()) {
            throw call.mistake(Syntax.TABLES
                    + (job.isEndless()
                            ? " is for batch jobs, since the other tables of a streaming job would lose their changes. Use source.tables, or bulkhead pause"
                            : " cannot be used with this source, whose tables are read together. Use source.tables"));
        }
        WatchedRun.Result result = new WatchedRun(call.log(), call.cancellation()).run(job, request);
        if (call.log() instanceof TextLog && !result.goesOn()) {
            if (result.exitCode() != ExitCode.OK) {
                call.log().note("Summary: " + StateFolder.summaryFile(job.stateDir()));
            }
            if (!result.report().failures().isEmpty()) {
                call.log()
                        .note("For each cause's remedies: bulkhead explain "
                                + call.job().naming(job));
            }
            if (job.isEndless() && result.exitCode() != ExitCode.MISTAKE) {
                if (job.source().end().connector().keepsLogForJobs()) {
                    call.log()
                            .note("The source may keep its log until the job runs again, or until: bulkhead drop "
                                    + call.job().naming(job));
                }
            } else if (!result.report().tables().isEmpty()) {
                advice(result.report(), request, job, call).ifPresent(call.log()::note);
            }
        }
        return result.exitCode();
    }

    private static Optional<String> advice(JobReport report, Request request, Job job, Call call) {
        Optional<File> file = Optional.ofNullable(call.arguments().<Object>matchedPositionalValue(0, null))
                .filter(File.class::isInstance)
                .map(File.class::cast);
        return file.filter(any -> report.status() != JobStatus.FINISHED && report.error() == null)
                .map(name -> call.job().variables().isEmpty()
                        ? name.toString()
                        : call.job().naming(job))
                .map(name -> report.isFinished()
                        ? "Mend the causes, then: bulkhead retry " + name
                        : "To go on from here: " + resuming(request, name));
    }

    /** A plain {@code run} would copy all tables anew after a retry, and more than was asked after {@code --tables}. */
    private static String resuming(Request request, String file) {
        if (request.mode() == Request.Mode.RETRY) {
            return "bulkhead retry " + file;
        }
        return "bulkhead run " + file
                + request.tables().stream()
                        .map(pattern -> " " + Syntax.TABLES + " " + Words.argument(pattern))
                        .collect(Collectors.joining());
    }
}
