package dev.bulkhead.soak;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.model.TableState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.DynamicType;

/** What can be switched off, to show that the soak notices. The product has no such switch: the job gets a class with one method changed. */
enum Guarantee {
    /** A table's changes are kept while it is in quarantine. Canaries never are, so only the comparison can tell. */
    BACKLOG(TableStream.class, "offer", DropInQuarantine.class);

    /** Its code is copied to the start of the method, which is skipped if it returns true. */
    static final class DropInQuarantine {
        private DropInQuarantine() {}

        @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
        static boolean drops(@Advice.This TableStream table) {
            return table.state() == TableState.QUARANTINED;
        }
    }

    private final Class<?> keeper;
    private final String method;
    private final Class<?> advice;

    Guarantee(Class<?> keeper, String method, Class<?> advice) {
        this.keeper = keeper;
        this.method = method;
        this.advice = advice;
    }

    /** Writes the class into a folder that has to come first on the job's class path. */
    void breakIn(Path classes) throws IOException {
        try (DynamicType.Unloaded<?> broken = new ByteBuddy()
                .redefine(keeper)
                .visit(Advice.to(advice).on(named(method)))
                .make()) {
            broken.saveIn(classes.toFile());
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
