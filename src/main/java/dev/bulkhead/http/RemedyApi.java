package dev.bulkhead.http;

import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.bulkhead.assist.explain.Catalogs;
import dev.bulkhead.assist.explain.Explainer;
import dev.bulkhead.assist.explain.Explanation;
import dev.bulkhead.assist.explain.FindingJson;
import dev.bulkhead.engine.control.Watched;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.TablePath;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The paths that say what {@code explain} would. */
final class RemedyApi {
    private static final long PATIENCE_SECONDS = 30;

    private final Watched job;

    /** An answer takes a connection to each end, so however many ask, the servers see one more at most. */
    private final Semaphore turn = new Semaphore(1, true);

    RemedyApi(Watched job) {
        this.job = job;
    }

    Reply of(Predicate<TablePath> chosen) throws Rejection, InterruptedException {
        if (!turn.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            throw new Rejection(HTTP_UNAVAILABLE, "The job is still finding remedies for others. Ask again later.");
        }
        try (Catalogs catalogs = Catalogs.of(job.job())) {
            Explanation explanation = Explainer.explain(job.control().report(), chosen, catalogs);
            return Reply.ok(json -> {
                Json.writeObjects("causes", explanation.findings(), FindingJson::writeFields, json);
                Json.writeTexts("notes", explanation.notes(), json);
            });
        } finally {
            turn.release();
        }
    }
}
