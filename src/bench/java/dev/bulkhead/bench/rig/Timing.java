package dev.bulkhead.bench.rig;

import java.util.Optional;

/**
 * One contestant's turn.
 *
 * @param usage empty if the servers did it without a client
 */
public record Timing(String who, long rows, double seconds, Optional<Client.Usage> usage) {

    static final String HEADING = String.format("%-44s %9s %11s %9s %9s", "", "time", "rows/s", "CPU", "memory");

    public double over(Timing other) {
        return seconds / other.seconds;
    }

    String line() {
        String rate = rows == 0 ? "" : String.format("%,.0f", rows / seconds);
        String client = usage.map(used -> String.format(" %7.2f s %,6d MB", used.cpuSeconds(), used.peakMegabytes()))
                .orElse("");
        return String.format("%-44s %7.2f s %11s%s", who, seconds, rate, client);
    }
}
