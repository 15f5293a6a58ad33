package dev.bulkhead.job;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.DatasourceProvider;
import dev.bulkhead.plugin.TopicConnector;
import dev.bulkhead.plugin.Transform;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** The connectors, transforms and providers that a job can choose from: Bulkhead's own, and those of the jars in {@code plugins/}. */
public final class Connectors {

    private final List<Connector> all;

    private final List<Transform> transforms = new ArrayList<>();
    private final List<DatasourceProvider> providers = new ArrayList<>();
    private final ClassLoader loader;
    private final Map<Role, Connector> supplied = new EnumMap<>(Role.class);

    public Connectors(List<Connector> all) {
        this(all, Connectors.class.getClassLoader());
    }

    private Connectors(List<Connector> all, ClassLoader loader) {
        this.loader = loader;
        ServiceLoader.load(Transform.class, loader).forEach(transforms::add);
        ServiceLoader.load(DatasourceProvider.class, loader).forEach(providers::add);
        this.all =
                all.stream().sorted(Comparator.comparing(Connector::isFallback)).toList();
    }

    /**
     * Looks in the folder that the system property {@code bulkhead.plugins} names, or else in {@code plugins} of the
     * working folder and of the clone or the unpacked archive. Throws a {@link PluginException}.
     */
    public static Connectors load() {
        String named = System.getProperty("bulkhead.plugins");
        return load(
                named != null
                        ? List.of(Path.of(named))
                        : Stream.concat(Stream.of(Path.of("")), home().stream())
                                .map(folder -> folder.toAbsolutePath().resolve("plugins"))
                                .distinct()
                                .toList());
    }

    public static Connectors load(List<Path> folders) {
        List<URL> jars = new ArrayList<>();
        folders.stream().filter(Files::isDirectory).forEach(folder -> jars.addAll(jarsIn(folder)));
        ClassLoader own = Connectors.class.getClassLoader();
        // The loader stays open, since its classes are used until the process ends.
        ClassLoader loader = jars.isEmpty() ? own : new URLClassLoader(jars.toArray(URL[]::new), own);
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            if (!jars.isEmpty()) {
                // Creating each driver now makes a broken one fail here, where the folder can be named.
                ServiceLoader.load(Driver.class, loader).forEach(Objects::requireNonNull);
            }
            List<Connector> found = new ArrayList<>();
            ServiceLoader.load(Connector.class, loader).forEach(found::add);
            return new Connectors(found, loader);
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new PluginException(
                    "A plugin in " + folders.stream().map(Path::toString).collect(joining(" or "))
                            + " cannot be loaded: " + e.getMessage()
                            + (e.getCause() == null ? "" : " (" + e.getCause() + ")")
                            + ". Add the jars that it needs, or remove it",
                    e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /**
     * The same for a job whose sink is this one, which has no URL. The job's file need not have a sink. If it has, the
     * keys that say what it is and how to reach it are not read.
     */
    public Connectors withSink(Connector sink) {
        return with(Role.SINK, sink);
    }

    /** The same for a job of which only the sink is used. Its source is treated as {@link #withSink} treats a sink. */
    public Connectors withoutSource() {
        return with(Role.SOURCE, new NoSource());
    }

    private Connectors with(Role role, Connector connector) {
        Connectors copy = new Connectors(all, loader);
        copy.supplied.putAll(supplied);
        copy.supplied.put(role, connector);
        return copy;
    }

    public Optional<Connector> supplied(Role role) {
        return Optional.ofNullable(supplied.get(role));
    }

    public List<Connector> all() {
        return all;
    }

    public List<Transform> transforms() {
        return List.copyOf(transforms);
    }

    public List<DatasourceProvider> providers() {
        return List.copyOf(providers);
    }

    /** Finds the classes of Bulkhead and of its plugins. */
    public ClassLoader loader() {
        return loader;
    }

    /** The connector for a JDBC URL. */
    public Optional<Connector> find(String url) {
        return all.stream().filter(connector -> connector.accepts(url)).findFirst();
    }

    private static List<URL> jarsIn(Path folder) {
        Set<Path> jars = new TreeSet<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[!.]*.{jar,JAR}")) {
            files.forEach(jars::add);
        } catch (IOException e) {
            throw new PluginException("The plugin folder " + folder + " cannot be read. Check its permissions", e);
        }
        return jars.stream().map(Connectors::checked).toList();
    }

    /** A class loader would pass over a damaged jar in silence. */
    private static URL checked(Path jar) {
        try {
            new JarFile(jar.toFile()).close();
            return jar.toUri().toURL();
        } catch (IOException e) {
            throw new PluginException(
                    "The plugin " + jar + " is not a readable jar: " + e.getMessage() + ". Replace or remove it", e);
        }
    }

    /** A program that keeps the library in a {@code lib} of its own has no home, since its plugins are not Bulkhead's. */
    private static Optional<Path> home() {
        CodeSource code = Connectors.class.getProtectionDomain().getCodeSource();
        try {
            return Optional.ofNullable(
                            code == null ? null : Path.of(code.getLocation().toURI()))
                    .filter(file -> file.endsWith("lib/bulkhead.jar")
                            || (file.getParent() != null && file.getParent().endsWith("target")))
                    .map(Path::getParent)
                    .map(Path::getParent);
        } catch (URISyntaxException | IllegalArgumentException notAPath) {
            return Optional.empty();
        }
    }

    /** The one that reaches Kafka's brokers. */
    public Optional<TopicConnector> topics() {
        return all().stream()
                .filter(TopicConnector.class::isInstance)
                .map(TopicConnector.class::cast)
                .findFirst();
    }
}
