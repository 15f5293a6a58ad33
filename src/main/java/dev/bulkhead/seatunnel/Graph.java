package dev.bulkhead.seatunnel;

import dev.bulkhead.option.Origin;
import dev.bulkhead.seatunnel.hocon.Unreadable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins a file's plugins into one job, which has one source and one sink, and takes each table one way. */
final class Graph {

    private static final int MOST_PLUGINS = 1000;

    /** The first source or sink, with which the others have to agree. */
    private record End(Block block, Plugin plugin, Keys keys) {}

    private final List<Block> sources;
    private final List<Block> transforms;
    private final List<Block> sinks;
    private final Env env;
    private final Wiring wiring;
    private final Keys job = new Keys(Origin.NOWHERE);
    private final Map<Block, Block> readers = new HashMap<>();
    private final Map<String, End> ends = new HashMap<>();

    Graph(List<Block> sources, List<Block> transforms, List<Block> sinks, Env env) {
        if (sources.size() + transforms.size() + sinks.size() > MOST_PLUGINS) {
            throw new Unreadable(Origin.NOWHERE, "the file has more than " + MOST_PLUGINS + " plugins; split it");
        }
        this.sources = sources;
        this.transforms = transforms;
        this.sinks = sinks;
        this.env = env;
        wiring = new Wiring(sources, transforms, sinks);
    }

    Keys translate() {
        if (sinks.stream().anyMatch(JdbcSink::inheritsKeys)) {
            env.needKeys();
        }
        for (Block block : sinks) {
            Flow input = input(block);
            Plugins.of(block, Plugin.Sink.class).ifPresent(plugin -> {
                Keys keys = block.keys();
                plugin.translate(block, input, keys);
                block.tuning("parallelism", "multi_table_sink_replica");
                join("sink", new End(block, plugin, keys));
            });
        }
        Stream.concat(sources.stream(), transforms.stream())
                .filter(block -> !readers.containsKey(block))
                .forEach(this::leaveOut);
        return job;
    }

    /** Translates all that comes before a plugin, so that the job's transforms are in the order of the rows' way. */
    private Flow input(Block reader) {
        List<Flow> flows = new ArrayList<>();
        for (Block producer : wiring.inputsOf(reader)) {
            Block other = readers.putIfAbsent(producer, reader);
            if (other == null) {
                flows.add(sources.contains(producer) ? source(producer) : transform(producer, input(producer), job));
            } else {
                reader.self()
                        .mistake("reads the same rows as " + described(other)
                                + ", but a job takes each table one way; give each sink a file of its own");
            }
        }
        return new Flow(
                flows.stream().flatMap(flow -> flow.tables().stream()).toList(),
                sources.size() == 1 || (sinks.equals(List.of(reader)) && !flows.isEmpty()),
                flows.stream().anyMatch(Flow::renamed),
                flows.stream().anyMatch(Flow::generated));
    }

    private Flow source(Block block) {
        Keys keys = block.keys();
        List<Table> tables = Plugins.of(block, Plugin.Source.class)
                .map(plugin -> {
                    List<Table> read = plugin.translate(block, env, keys);
                    join("source", new End(block, plugin, keys));
                    return read;
                })
                .orElse(List.of());
        if (sources.size() > 1 && tables.stream().anyMatch(Table::isPattern)) {
            block.self()
                    .mistake(
                            "chooses tables by a pattern, and so has to be the only source; give it a file of its own");
        }
        return new Flow(
                tables, sources.size() == 1, false, keys.text("source.type").isPresent());
    }

    private static Flow transform(Block block, Flow input, Keys into) {
        return Plugins.of(block, Plugin.Transform.class)
                .map(plugin -> {
                    Flow output = plugin.translate(block, input, into);
                    block.get("plugin_name");
                    block.tuning("parallelism");
                    block.finish();
                    return output;
                })
                .orElse(input);
    }

    private void join(String role, End end) {
        end.block().get("plugin_name");
        end.block().get("metadata_datasource_id").refuse("write the connection into the file");
        end.block().finish();
        End first = ends.computeIfAbsent(role, any -> end);
        Optional<String> difference =
                first.plugin().equals(end.plugin()) ? end.keys().differenceFrom(first.keys()) : Optional.of("plugin");
        if (difference.isEmpty()) {
            job.putAll(end.keys());
        } else {
            end.block()
                    .self()
                    .mistake("differs from " + described(first.block()) + " in its "
                            + difference.get().replaceFirst("^" + role + "\\.", "") + ", but a job has one " + role
                            + "; make them agree, or give each a file of its own");
        }
    }

    /** SeaTunnel too runs only what leads to a sink. Leaving out a whole source is more likely a slip. */
    private void leaveOut(Block block) {
        if (transforms.contains(block)) {
            transform(block, new Flow(List.of(), true, false, false), block.keys());
            block.self().idle("no sink gets its output; name that in a plugin_input");
        } else if (sinks.isEmpty()) {
            source(block);
        } else if (Plugins.of(block, Plugin.Source.class).isPresent()) {
            block.self().mistake("leads to no sink; name its plugin_output in a plugin_input, or remove it");
        }
    }

    private static String described(Block block) {
        return block.self().path() + " in " + block.self().line().label();
    }
}
