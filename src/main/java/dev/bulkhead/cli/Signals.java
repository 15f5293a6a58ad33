package dev.bulkhead.cli;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;

/**
 * Catches the signals that ask a process to end. A shutdown hook would come too late: by then embedded databases are
 * closing under the job. The JDK's class for this draws a compiler warning that cannot be suppressed, hence reflection.
 */
final class Signals {

    private Signals() {}

    static void onStop(Runnable action) {
        InvocationHandler run = (proxy, method, arguments) -> {
            action.run();
            return null;
        };
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = Proxy.newProxyInstance(Signals.class.getClassLoader(), new Class<?>[] {handlerType}, run);
            Method handle = signal.getMethod("handle", signal, handlerType);
            for (String name : List.of("TERM", "INT", "HUP")) {
                handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException unavailable) {
            // Windows has no HUP, and -Xrs forbids all three. Such a signal then ends the process as a crash would.
        }
    }
}
