package dev.bulkhead.cli.demo;

import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.PlainLog;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** The ledger as a job reads it. The shop's tables never change their structure, and no other job shares it. */
final class DemoLog implements PlainLog {
    private final Callable<Source> connect;
    private final Source shop;
    private final List<Source.Listed> tables;
    private final DemoLedger ledger;

    DemoLog(Callable<Source> connect, DemoLedger ledger) throws Exception {
        this.connect = connect;
        this.shop = connect.call();
        this.tables = shop.list();
        this.ledger = ledger;
    }

    @Override
    public Server server() {
        return shop.server();
    }

    @Override
    public void ping() throws Exception {
        shop.ping();
    }

    @Override
    public List<Source.Listed> list() {
        return tables;
    }

    @Override
    public Map<TablePath, Coverage> publish(List<Selection> chosen) {
        return chosen.stream()
                .collect(Collectors.toMap(Selection::path, any -> new Coverage.Logged("ledger", "fixed")));
    }

    @Override
    public Position begin(Optional<String> wanted, BooleanSupplier stopped) {
        return now();
    }

    @Override
    public void checkStart(String wanted) {
        position(wanted);
    }

    @Override
    public void resume(Position from, List<Position> reached) {
        // The ledger keeps all that is not confirmed, and ends with the job.
    }

    @Override
    public Position position(String text) {
        return Tick.parse(text);
    }

    @Override
    public Position now() {
        return ledger.end();
    }

    @Override
    public LogReader read(Position from) {
        return ledger.reader((Tick) from);
    }

    @Override
    public Source snapshot() throws Exception {
        return connect.call();
    }

    @Override
    public List<LoggedTable> describe(List<Selection> chosen) throws Exception {
        List<LoggedTable> described = new ArrayList<>();
        try (Source source = snapshot()) {
            source.list();
            for (SourceTable table : source.describe(chosen, 1)) {
                try (TableReader reader = table.open()) {
                    described.add(new DemoTable(reader.schema(), ledger));
                }
            }
        }
        return described;
    }

    @Override
    public LoggedTable recall(Selection table, Structure structure) {
        return new DemoTable(structure.schema(), ledger);
    }

    @Override
    public void close() {
        shop.close();
    }
}
