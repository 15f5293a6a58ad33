package dev.bulkhead.camel;

import dev.bulkhead.job.Job;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import dev.bulkhead.outlet.OutletConnector;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Outlet;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.hook.JsonBodies;
import dev.bulkhead.routing.hook.RoutedSink;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;

/** The sink of type {@code camel}, which sends rows to an endpoint. It is also how a {@code bulkhead:} consumer gets its rows. */
public final class CamelConnector extends OutletConnector implements RoutedSink {

    private static final Option<String> URI = Option.of(
                    "uri",
                    new ScalarType.Text(
                            "[a-zA-Z][a-zA-Z0-9+.-]{0,60}:\\P{Cntrl}{1,8000}",
                            "the URI of a Camel endpoint, such as direct:rows"),
                    "The [Camel endpoint](camel-sink.md) that gets the rows.")
            .asSecret();

    private static final Option<Integer> BATCH_SIZE = Option.of(
            "batch_size",
            new ScalarType.Whole(1, Outlet.Unit.MOST_ROWS),
            "Sends lists of up to so many of a table's changes. Without it, each has an exchange of its own.");

    private static final Option<List<String>> ROW_ERRORS = Option.of(
            "row_errors",
            new ValueType.ListOf<>(new ScalarType.Text("[\\w.$]{1,300}", "the name of an exception's class"), true),
            "Further exceptions by which the endpoint refuses one row, rather than its table.");

    /** Given for a consumer, and otherwise made from the job's keys. */
    private final Optional<Receiver> supplied;

    private final ExchangeFaults faults;
    private final Post post = new Post();

    public CamelConnector() {
        this(Optional.empty(), List.of());
    }

    CamelConnector(Optional<Receiver> supplied, List<String> rowErrors) {
        this.supplied = supplied;
        this.faults = new ExchangeFaults(rowErrors, false);
    }

    private CamelConnector(Setting setting, Optional<Receiver> supplied, ExchangeFaults faults) {
        super(setting);
        this.supplied = supplied;
        this.faults = faults;
    }

    @Override
    public String name() {
        return "camel";
    }

    @Override
    public OptionRules sinkOptions() {
        return supplied.isPresent()
                ? OptionRules.NONE
                : OptionRules.of(URI, BATCH_SIZE, ROW_ERRORS).with(new Rule.Required(URI));
    }

    @Override
    public Connector forJob(Setting job) {
        if (supplied.isPresent()) {
            return new CamelConnector(job, supplied, faults);
        }
        boolean routed = job.options().get(URI).matches("(direct|seda|kamelet|ref|bean):.*");
        return new CamelConnector(
                job, supplied, new ExchangeFaults(job.options().find(ROW_ERRORS).orElse(List.of()), !routed));
    }

    @Override
    public Optional<String> uri() {
        return supplied.isPresent()
                ? Optional.empty()
                : Optional.of(setting().options().get(URI));
    }

    @Override
    public void attach(Job job, CamelContext context, BooleanSupplier halted) throws Exception {
        post.open(supplied.isPresent() ? supplied.get() : receiverIn(context), job, halted);
    }

    private Receiver receiverIn(CamelContext context) throws Exception {
        installBodies(context);
        Endpoint endpoint = context.getEndpoint(uri().orElseThrow());
        ProducerTemplate template = context.createProducerTemplate();
        context.addService(template);
        Processor entrance = exchange -> {
            if (faults.oneServer()) {
                exchange.getMessage().setHeader(Exchange.CONTENT_TYPE, "application/json; charset=UTF-8");
            }
            template.send(endpoint, exchange);
        };
        return new Receiver(
                endpoint,
                entrance,
                setting().options().find(BATCH_SIZE).map(OptionalInt::of).orElse(OptionalInt.empty()));
    }

    static void installBodies(CamelContext context) {
        JsonBodies.add(context, Change.class, Change::toJson);
        JsonBodies.add(context, ChangeBatch.class, ChangeBatch::toJson);
        JsonBodies.convert(context, Change.class, Map.class, Change::values);
    }

    Post post() {
        return post;
    }

    @Override
    protected Outlet outlet(Address address, Options options, Warnings warnings) {
        return new CamelOutlet(post, faults);
    }

    @Override
    public Diagnosis diagnose(Exception error) {
        return error instanceof ExchangeFaults.Failed ? faults.diagnose(error) : super.diagnose(error);
    }
}
