package dev.bulkhead.cli;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/**
 * Loads what a job needs, so that the launcher can save those classes in an archive and start later jobs sooner. It
 * copies and traces a table between two databases in memory, and loads the connectors and their drivers without connecting.
 */
public final class Rehearsal {

    private static final Pattern WANTED = Pattern.compile("(dev/bulkhead|org/postgresql|org/mariadb)/.*\\.class");

    private Rehearsal() {}

    /** The arguments are the jar and a scratch folder. */
    public static void main(String[] arguments) throws IOException, SQLException {
        String source = "jdbc:h2:mem:rehearsal";
        try (Connection kept = DriverManager.getConnection(source);
                Statement statement = kept.createStatement();
                JarFile jar = new JarFile(arguments[0])) {
            statement.execute("CREATE TABLE t (id int PRIMARY KEY) AS VALUES 1");
            jar.stream()
                    .map(JarEntry::getName)
                    .filter(WANTED.asMatchPredicate())
                    .forEach(Rehearsal::load);
            Main.main(new String[] {
                "copy",
                source,
                source + "_sink",
                "--set",
                "state.dir=" + arguments[1],
                "--set",
                "http.port=0",
                "--set",
                "trace.sample_rate=1"
            });
        }
    }

    private static void load(String file) {
        try {
            Class.forName(
                    file.substring(0, file.lastIndexOf('.')).replace('/', '.'),
                    false,
                    Rehearsal.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError optional) {
            // It serves a library that is not in the jar, such as OSGi.
        }
    }
}
