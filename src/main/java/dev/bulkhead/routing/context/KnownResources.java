package dev.bulkhead.routing.context;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.engine.DefaultClassResolver;
import org.jspecify.annotations.Nullable;

/**
 * Remembers where the class path has Camel's resources, for all of a process's jobs. A context asks for dozens as it starts,
 * and searches every jar several times for each that does not exist. That is slow in a program with many jars.
 */
final class KnownResources extends DefaultClassResolver {
    private static final ClassLoader OWN = KnownResources.class.getClassLoader();
    private static final Map<String, Optional<URL>> PLACES = new ConcurrentHashMap<>();

    KnownResources(CamelContext context) {
        super(context);
    }

    @Override
    public @Nullable URL loadResourceAsURL(String name) {
        return seesOnlyOwn()
                ? PLACES.computeIfAbsent(name, any -> Optional.ofNullable(super.loadResourceAsURL(name)))
                        .orElse(null)
                : super.loadResourceAsURL(name);
    }

    @Override
    public @Nullable InputStream loadResourceAsStream(String name) {
        URL place = loadResourceAsURL(name);
        try {
            return place == null ? null : place.openStream();
        } catch (IOException moved) {
            return super.loadResourceAsStream(name);
        }
    }

    /** Camel also asks the job's plugins and the thread's loader, which differ from job to job. */
    private boolean seesOnlyOwn() {
        ClassLoader plugins = getApplicationContextClassLoader();
        return (plugins == null || OWN.equals(plugins))
                && OWN.equals(Thread.currentThread().getContextClassLoader());
    }
}
