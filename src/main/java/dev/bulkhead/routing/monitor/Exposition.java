package dev.bulkhead.routing.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Gathers one scrape's series, and spells them in Prometheus's text format. Every name gets the prefix {@code bulkhead_}. */
final class Exposition {
    private static final String PREFIX = "bulkhead_";

    private final List<MetricSnapshot> metrics = new ArrayList<>();

    void gauge(String name, String help, double value) {
        gauges(name, help, List.of(value), any -> Labels.EMPTY, same -> same);
    }

    <T> void gauges(String name, String help, List<T> items, Function<T, Labels> labels, ToDoubleFunction<T> value) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name(PREFIX + name).help(help);
        items.forEach(item -> gauge.dataPoint(
                new GaugeSnapshot.GaugeDataPointSnapshot(value.applyAsDouble(item), labels.apply(item), null)));
        metrics.add(gauge.build());
    }

    /** Its name also gets the suffix {@code _total}. */
    void counter(String name, String help, double value) {
        counters(name, help, List.of(value), any -> Labels.EMPTY, same -> same);
    }

    <T> void counters(String name, String help, List<T> items, Function<T, Labels> labels, ToDoubleFunction<T> value) {
        CounterSnapshot.Builder counter =
                CounterSnapshot.builder().name(PREFIX + name).help(help);
        items.forEach(item -> counter.dataPoint(
                new CounterSnapshot.CounterDataPointSnapshot(value.applyAsDouble(item), labels.apply(item), null, 0)));
        metrics.add(counter.build());
    }

    String text() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, new MetricSnapshots(metrics));
        } catch (IOException notInMemory) {
            throw new UncheckedIOException(notInMemory);
        }
        return text.toString(UTF_8);
    }
}
