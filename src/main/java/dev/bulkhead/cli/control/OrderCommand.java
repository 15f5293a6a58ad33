package dev.bulkhead.cli.control;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.http.Rejection;
import dev.bulkhead.http.RemoteJob;
import dev.bulkhead.job.TablePattern;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;

/** {@code pause}, {@code resume} and {@code resync}: an order to some tables of a running job. */
public record OrderCommand(Control.Order order, String description) implements Command {
    public static OrderCommand pause() {
        return new OrderCommand(Control.Order.PAUSE, "Parks the changes of some tables of a streaming job.");
    }

    public static OrderCommand resume() {
        return new OrderCommand(Control.Order.RESUME, "Lets paused tables catch up and go on.");
    }

    public static OrderCommand resync() {
        return new OrderCommand(Control.Order.RESYNC, "Copies some tables of a streaming job afresh.");
    }

    @Override
    public CommandSpec spec() {
        return Syntax.onJob(order.name().toLowerCase(Locale.ROOT), description, "The job file, or its state folder.")
                .addPositional(Syntax.tables("Names or globs.")
                        .arity("1..*")
                        .required(true)
                        .build());
    }

    @Override
    public int run(Call call) throws IOException {
        List<TablePattern> tables = call.tables();

        return give(order, tables, RunningJob.require(call), call);
    }

    static int give(Control.Order order, List<TablePattern> tables, RemoteJob job, Call call) throws IOException {
        List<String> chosen;
        try {
            chosen =
                    job.order(order, tables.stream().map(TablePattern::toString).toList());
        } catch (Rejection rejection) {
            call.log().error(String.valueOf(rejection.getMessage()));
            return rejection.isMistake() ? ExitCode.MISTAKE : ExitCode.FAILED;
        }
        if (chosen.isEmpty()) {
            call.log().note(tables.isEmpty() ? "No table is in quarantine" : "None of these tables is in quarantine");
            return ExitCode.OK;
        }
        String done =
                switch (order) {
                    case PAUSE -> "Paused: ";
                    case RESUME -> "Resumed: ";
                    case RETRY -> "Being probed now: ";
                    case RESYNC -> "To be copied afresh: ";
                };
        Words.list(done, Words.first(chosen)).forEach(call.log()::note);
        return ExitCode.OK;
    }
}
