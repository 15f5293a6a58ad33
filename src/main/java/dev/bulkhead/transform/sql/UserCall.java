package dev.bulkhead.transform.sql;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.SqlFunction;
import dev.bulkhead.plugin.Transform;
import dev.bulkhead.transform.sql.term.Casts;
import dev.bulkhead.transform.sql.term.Faults;
import dev.bulkhead.transform.sql.term.Frame;
import dev.bulkhead.transform.sql.term.Term;
import dev.bulkhead.transform.sql.term.Types;
import dev.bulkhead.transform.sql.term.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of a user's function, for one table. Nothing that the function returns or throws is trusted. */
final class UserCall {

    private final String name;
    private final Supplier<SqlFunction> instances;
    private final List<Term<?>> arguments;
    private final Transform.Input table;
    private final DataType type;
    private final boolean repeatable;
    private final Map<String, Integer> readable = new HashMap<>();

    UserCall(String name, Supplier<SqlFunction> instances, List<Term<?>> arguments, Transform.Input table) {
        this.name = name;
        this.instances = instances;
        this.arguments = arguments;
        this.table = table;
        try {
            SqlFunction function = instances.get();
            DataType declared =
                    function.resultType(arguments.stream().map(Term::type).toList());
            type = declared.kind() == Kind.DECIMAL ? Types.asDecimal(declared) : declared;
            repeatable = function.isRepeatable();
            for (int place = 0; function.readsRow() && place < table.columns().size(); place++) {
                Column column = table.columns().get(place);
                if (column.type().kind() != Kind.UNSUPPORTED) {
                    readable.put(column.name(), place);
                }
            }
        } catch (IllegalArgumentException mistake) {
            throw mistake;
        } catch (RuntimeException | LinkageError | ServiceConfigurationError broken) {
            throw new IllegalArgumentException(
                    "it cannot tell its result's type (" + broken + "); correct the plugin", broken);
        }
        if (type.kind() == Kind.UNSUPPORTED) {
            throw new IllegalArgumentException("its result's type is UNSUPPORTED; correct the plugin");
        }
    }

    DataType type() {
        return type;
    }

    boolean isRepeatable() {
        return repeatable;
    }

    Set<Integer> inputs() {
        return Set.copyOf(readable.values());
    }

    /** Hands over the new instance before it is opened, so that it is closed whatever happens. */
    void open(Consumer<SqlFunction> keeper) {
        try {
            SqlFunction function = instances.get();
            keeper.accept(function);
            function.open(table);
        } catch (Exception | LinkageError | ServiceConfigurationError | AssertionError failure) {
            throw failure(Scope.TABLE, "cannot be opened", failure, List.of());
        }
    }

    void close(SqlFunction function) {
        try {
            function.close();
        } catch (Exception | LinkageError | AssertionError failure) {
            throw failure(Scope.TABLE, "cannot be closed", failure, List.of());
        }
    }

    @Nullable
    Object evaluate(SqlFunction function, Frame frame) {
        List<@Nullable String> values = new ArrayList<>();
        List<@Nullable String> seen = new ArrayList<>();
        for (Term<?> argument : arguments) {
            Object value = argument.value(frame);
            String text = value == null ? null : Values.spell(value, argument.type());
            values.add(text);
            seen.add(argument.isConstant() ? null : text);
        }
        RowContext context = new RowContext(table, frame.row(), readable, seen);
        String result;
        try {
            result = function.evaluate(values, context);
        } catch (Exception | StackOverflowError | AssertionError failure) {
            throw failure(Scope.ROW, "failed", failure, context.seen());
        } catch (LinkageError missing) {
            throw failure(Scope.TABLE, "lacks a class", missing, context.seen());
        }
        return result == null ? null : accepted(result);
    }

    private Object accepted(String result) {
        try {
            Object value = type.kind().isBytes() && result.startsWith("\\x")
                    ? requireNonNull(Values.read(result, type.kind()))
                    : Casts.parse(Values.whole(result), type);
            Object fitted = Casts.fit(value, type);
            boolean exact = type.kind() == Kind.DECIMAL || Types.isTemporal(type.kind());
            if ((exact && Values.compare(value, fitted) != 0) || (type.kind().isBytes() && !result.startsWith("\\x"))) {
                throw Faults.notA(type);
            }
            return fitted;
        } catch (RuntimeException unfit) {
            throw Faults.of(
                    "function " + name + " returned a value that is not a valid " + Types.name(type),
                    "Correct the function, or the type that it declares");
        }
    }

    /** A library's exception often quotes its input. Such a message is withheld, with the exception that carries it. */
    private Refusal failure(Scope least, String what, Throwable failure, List<@Nullable String> values) {
        if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        boolean quotes = ErrorChain.of(failure).stream()
                .map(cause -> Objects.toString(cause.getMessage(), ""))
                .anyMatch(message -> values.stream()
                        .anyMatch(value -> value != null && !value.isBlank() && message.contains(value)));
        Optional<Refusal> own = failure instanceof Refusal refusal ? Optional.of(refusal) : Optional.empty();
        return new Refusal(
                own.map(Refusal::scope).filter(scope -> scope != Scope.ROW).orElse(least),
                "function " + name + " " + what + ": "
                        + (quotes
                                ? failure.getClass().getName() + ", whose message is withheld since it quotes the row"
                                : own.isPresent() ? failure.getMessage() : failure.toString()),
                own.map(Refusal::hint).orElse("Correct the function, or what it was given"),
                quotes ? null : failure);
    }
}
