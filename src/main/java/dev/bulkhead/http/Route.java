package dev.bulkhead.http;

import dev.bulkhead.engine.control.Control;
import java.util.List;

/** What is done for one path, the methods that it takes, and who may ask. */
record Route(List<String> methods, Keys.Right needed, Action action) {

    interface Action {
        Reply answer(Call call) throws Rejection, Control.Unable, InterruptedException;
    }

    /** For anyone. */
    static Route open(Action action) {
        return new Route(List.of("GET"), Keys.Right.NONE, action);
    }

    static Route get(Action action) {
        return new Route(List.of("GET"), Keys.Right.LOOK, action);
    }

    /** A body that is not understood is refused, even if the action has no use for it. */
    static Route post(Action action) {
        return new Route(List.of("POST"), Keys.Right.STEER, call -> {
            call.json();
            return action.answer(call);
        });
    }

    boolean takes(String asked) {
        return methods.contains(asked.equals("HEAD") ? "GET" : asked);
    }
}
