package dev.bulkhead.bench.peer;

import org.apache.camel.main.Main;

/** Starts a Camel Main without routes, and ends without taking the time to stop it. */
public final class BareCamel {

    private BareCamel() {}

    public static void main(String[] arguments) {
        Main camel = new Main();
        camel.start();
        Runtime.getRuntime().halt(camel.getCamelContext().isStarted() ? 0 : 1);
    }
}
