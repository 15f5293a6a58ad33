package dev.bulkhead.option;

import java.util.Optional;

/** What must hold between options. */
public sealed interface Rule {

    /** The option at whose line a breach is reported. */
    Option<?> option();

    boolean isBrokenBy(Options options);

    /** The rule, as words that can follow the option's key. */
    String describe();

    Rule under(String section);

    record Required(Option<?> option) implements Rule {
        @Override
        public boolean isBrokenBy(Options options) {
            return !options.isGiven(option);
        }

        @Override
        public String describe() {
            return "is required";
        }

        @Override
        public Rule under(String section) {
            return new Required(option.under(section));
        }
    }

    record Exclusive(Option<?> option, Option<?> other) implements Rule {
        @Override
        public boolean isBrokenBy(Options options) {
            return options.isGiven(option) && options.isGiven(other);
        }

        @Override
        public String describe() {
            return "cannot be used together with " + other.key();
        }

        @Override
        public Rule under(String section) {
            return new Exclusive(option.under(section), other.under(section));
        }
    }

    record RequiredWhen(Option<?> option, Condition condition) implements Rule {
        @Override
        public boolean isBrokenBy(Options options) {
            return !options.isGiven(option) && condition.holds(options);
        }

        @Override
        public String describe() {
            return "is required when " + condition.describe();
        }

        @Override
        public Rule under(String section) {
            return new RequiredWhen(option.under(section), condition.under(section));
        }
    }

    record OnlyWhen(Option<?> option, Condition condition) implements Rule {
        @Override
        public boolean isBrokenBy(Options options) {
            return options.isGiven(option) && !condition.isUndecided(options) && !condition.holds(options);
        }

        @Override
        public String describe() {
            return "is allowed only when " + condition.describe();
        }

        @Override
        public Rule under(String section) {
            return new OnlyWhen(option.under(section), condition.under(section));
        }
    }

    /** Compares the values in effect, so a default counts too. */
    record Exceeds<T extends Comparable<T>>(Option<T> option, Option<T> other) implements Rule {
        @Override
        public boolean isBrokenBy(Options options) {
            Optional<T> value = options.findOrDefault(option);
            Optional<T> bound = options.findOrDefault(other);
            return value.isPresent() && bound.isPresent() && value.get().compareTo(bound.get()) <= 0;
        }

        @Override
        public String describe() {
            return "must be greater than " + other.key();
        }

        @Override
        public Rule under(String section) {
            return new Exceeds<>(option.under(section), other.under(section));
        }
    }
}
