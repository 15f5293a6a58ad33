package dev.bulkhead.soak;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.bulkhead.engine.backlog.Backlog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.StubMethod;

/** What can be switched off, to show that the soak notices. The product has no such switch: the job gets a class with one method emptied. */
enum Guarantee {
    /** A table's changes are kept while it is held up. */
    BACKLOG(Backlog.class, "append");

    private final Class<?> keeper;
    private final String method;

    Guarantee(Class<?> keeper, String method) {
        this.keeper = keeper;
        this.method = method;
    }

    /** Writes the class into a folder that has to come first on the job's class path. */
    void breakIn(Path classes) throws IOException {
        try (DynamicType.Unloaded<?> broken = new ByteBuddy()
                .redefine(keeper)
                .method(named(method))
                .intercept(StubMethod.INSTANCE)
                .make()) {
            broken.saveIn(classes.toFile());
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
