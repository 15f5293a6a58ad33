package dev.bulkhead.option;

/** A set of options, and the rules between them. */
public final class OptionRules {
    public static final OptionRules NONE = new OptionRules();

    private OptionRules() {}
}
