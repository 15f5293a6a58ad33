package dev.bulkhead.seatunnel.hocon;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigResolveOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** A file in SeaTunnel's dialect of HOCON, or in JSON. Its maps keep their keys as written: in order, dotted and repeated. */
public final class Hocon {

    private final Numbering numbering;
    private final Value.Mapping root;

    /** Throws {@link Unreadable}. */
    public Hocon(Path file, String text, Texts texts) {
        numbering = new Numbering(new Includes.Source(file, text, UnaryOperator.identity()), new Includes(texts));
        try {
            root = mapping(
                    ConfigFactory.parseString(numbering.plain())
                            .resolve(ConfigResolveOptions.noSystem())
                            .root(),
                    Origin.NOWHERE);
        } catch (ConfigException e) {
            throw new Unreadable(
                    e.origin() == null
                            ? Origin.NOWHERE
                            : numbering.line(e.origin().lineNumber()),
                    "this is not valid HOCON; " + remedy(String.valueOf(e.getMessage())));
        }
    }

    /** A map that was written within a text, as in a variable or a field's type. */
    public static Optional<Value.Mapping> inline(String text) {
        try {
            return Optional.of(text.strip())
                    .filter(map -> map.startsWith("{"))
                    .map(map -> new Hocon(Path.of(""), map, path -> {
                                throw new IOException("is named within a value");
                            })
                            .root());
        } catch (Unreadable e) {
            return Optional.empty();
        }
    }

    public Value.Mapping root() {
        return root;
    }

    public boolean isReferredTo(String key) {
        return numbering.isUsed(key);
    }

    /** The parser's own words would repeat the text, which may be a password. */
    private static String remedy(String message) {
        if (message.contains("backslash followed by")) {
            return "within double quotes, write a backslash as \\\\";
        }
        if (message.contains("unescaped newline") || message.contains("still open")) {
            return "close the double quote in its line, or put text of several lines between \"\"\" and \"\"\"";
        }
        return "write key = value, and put a value that holds any of : , = + # $ @ * ? ! & ^ \\ or a bracket in double quotes";
    }

    private Value.Mapping mapping(ConfigObject object, Origin origin) {
        Map<Integer, Value.Entry> entries = new TreeMap<>();
        object.forEach((key, value) -> {
            String[] numbered = key.split(":", 2);
            if (numbered.length < 2 || !numbered[0].matches("[0-9]{1,6}")) {
                throw new Unreadable(
                        numbering.line(value.origin().lineNumber()),
                        "a key is not understood; put it in double quotes");
            }
            int serial = Integer.parseInt(numbered[0]);
            Origin place = numbering.key(serial);
            entries.put(serial, new Value.Entry(numbered[1], value(value, place), place));
        });
        return new Value.Mapping(List.copyOf(entries.values()), origin);
    }

    private Value value(ConfigValue value, Origin origin) {
        if (value instanceof ConfigObject object) {
            return mapping(object, origin);
        }
        if (value instanceof ConfigList list) {
            List<Value> items = new ArrayList<>();
            list.forEach(
                    item -> items.add(value(item, numbering.line(item.origin().lineNumber()))));
            return new Value.Sequence(items, origin);
        }
        // Asked for as text, a number keeps its spelling.
        return value.valueType() == ConfigValueType.NULL
                ? new Value.Empty(origin)
                : new Value.Scalar(value.atKey("text").getString("text"), origin);
    }
}
