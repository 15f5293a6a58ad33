package dev.bulkhead.manual;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** A fenced block of a page. Its language is empty if the fence names none. */
public record Block(Path page, int line, String language, String text) {

    /** A whole job or a part of one. The pages also show routes, an agent's file, datasources and other programs' settings. */
    public boolean isJob() {
        return language.equals("yaml") && !isAgent() && !isRoutes() && !isDatasources() && !has("^scrape_configs:");
    }

    boolean isAgent() {
        return language.equals("yaml") && has("^inputs:");
    }

    boolean isRoutes() {
        return language.equals("yaml") && has("^- ");
    }

    boolean isDatasources() {
        return language.equals("yaml") && has("^(shop|warehouse):");
    }

    boolean isShell() {
        return language.equals("sh") || (language.isEmpty() && has("^\\$ "));
    }

    boolean has(String pattern) {
        return Pattern.compile(pattern, Pattern.MULTILINE).matcher(text).find();
    }

    @Override
    public String toString() {
        return page + ":" + line;
    }
}
