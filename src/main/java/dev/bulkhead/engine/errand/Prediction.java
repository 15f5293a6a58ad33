package dev.bulkhead.engine.errand;

import dev.bulkhead.model.TableFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code check} found.
 *
 * @param error a shared failure that a run would meet
 * @param leftBehind what will not arrive, such as {@code view public.report}
 */
public record Prediction(
        int tables,
        List<TableFailure> failures,
        List<String> leftBehind,
        @Nullable String error) {}
