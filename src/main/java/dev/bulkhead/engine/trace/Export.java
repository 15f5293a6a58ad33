package dev.bulkhead.engine.trace;

import dev.bulkhead.job.Job;
import dev.bulkhead.job.TraceSpec;
import dev.bulkhead.job.WebAddress;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateFolder;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.exporter.logging.otlp.internal.traces.OtlpStdoutSpanExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporterBuilder;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.TimeUnit;

/** Hands traces to OpenTelemetry, a span for each row. Its queue drops what a slow disk or collector does not take. */
final class Export implements AutoCloseable {
    static final String TABLE = "bulkhead.table";
    static final String BLOCKED = "bulkhead.blocked_nanos";

    private static final long FAREWELL_SECONDS = 3;

    private final SdkTracerProvider provider;

    Export(Job job, TraceSpec spec, Warnings warnings) {
        SpanExporter exporter = spec.collector()
                .<SpanExporter>map(url -> new Watchful(collector(url), warnings))
                .orElseGet(() -> OtlpStdoutSpanExporter.builder()
                        .setOutput(new TraceFiles(job.stateDir().resolve(StateFolder.TRACES), spec, warnings))
                        .build());
        provider = SdkTracerProvider.builder()
                .setResource(Resource.create(Attributes.of(
                        AttributeKey.stringKey("service.name"),
                        "bulkhead",
                        AttributeKey.stringKey("bulkhead.job"),
                        job.name())))
                .addSpanProcessor(BatchSpanProcessor.builder(exporter)
                        .setScheduleDelay(Duration.ofSeconds(1))
                        .build())
                .build();
    }

    private static SpanExporter collector(String url) {
        OtlpHttpSpanExporterBuilder collector = OtlpHttpSpanExporter.builder().setEndpoint(url);
        WebAddress.login(URI.create(url)).ifPresent(login -> collector.addHeader("Authorization", login));
        return collector.build();
    }

    void add(RowTrace row) {
        Span span = provider.get("bulkhead")
                .spanBuilder("row")
                .setNoParent()
                .setAttribute(TABLE, row.table())
                .setAttribute(BLOCKED, row.blockedNanos())
                .setStartTimestamp(row.at(RowTrace.Point.SOURCE_EMIT), TimeUnit.NANOSECONDS)
                .startSpan();
        for (RowTrace.Point point : RowTrace.Point.values()) {
            span.addEvent(point.label(), row.at(point), TimeUnit.NANOSECONDS);
        }
        span.end(row.at(RowTrace.Point.SINK_WRITE_DONE), TimeUnit.NANOSECONDS);
    }

    @Override
    public void close() {
        provider.shutdown().join(FAREWELL_SECONDS, TimeUnit.SECONDS);
    }

    /** The SDK would tell only its own log, which is off. */
    private record Watchful(SpanExporter collector, Warnings warnings) implements SpanExporter {
        @Override
        public CompletableResultCode export(Collection<SpanData> spans) {
            CompletableResultCode result = collector.export(spans);
            return result.whenComplete(() -> {
                if (!result.isSuccess()) {
                    warnings.warn(
                            "Some traces were dropped, because the collector has not taken them. Check trace.collector.");
                }
            });
        }

        @Override
        public CompletableResultCode flush() {
            return collector.flush();
        }

        @Override
        public CompletableResultCode shutdown() {
            return collector.shutdown();
        }
    }
}
