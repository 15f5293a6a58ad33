package dev.bulkhead.connector.iceberg;

import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.storage.StoreErrors;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/** Says how far an error of a catalog reaches. The stores explain their own. */
final class Errors {
    private Errors() {}

    static Diagnosis diagnose(Exception error) {
        for (Throwable cause : ErrorChain.of(error)) {
            if (cause instanceof Refusal) {
                break;
            }
            Optional<Diagnosis> found = ofCatalog(cause);
            if (found.isPresent()) {
                return found.get();
            }
        }
        return StoreErrors.diagnose(error);
    }

    private static Optional<Diagnosis> ofCatalog(Throwable error) {
        if (error instanceof NotAuthorizedException) {
            return of(Scope.FATAL, error, "Check sink.catalog.token or sink.catalog.credential");
        } else if (error instanceof ForbiddenException) {
            return of(Scope.TABLE, error, "Allow the job to create, read and change the table in the catalog");
        } else if (error instanceof CommitFailedException) {
            return of(Scope.TRANSIENT, error, "Have the table's other writers commit less often");
        } else if (error instanceof ServiceFailureException || error instanceof ServiceUnavailableException) {
            return of(Scope.TRANSIENT, error, "Look into the catalog's own log");
        } else if (error instanceof RESTException && error.getCause() instanceof IOException) {
            return of(Scope.SHARED, error, "Check sink.catalog.uri, and that the catalog is running");
        } else if (error instanceof RESTException || error instanceof BadRequestException) {
            return of(Scope.TABLE, error, "Check the keys under sink.catalog, and look into the catalog's own log");
        } else if (error instanceof SQLException) {
            return of(
                    Scope.SHARED,
                    error,
                    "Check that " + Warehouse.CATALOG_FILE
                            + " under sink.path can be written, and that no program keeps it locked");
        } else if (error instanceof NotFoundException) {
            return of(Scope.TABLE, error, "Restore the file, or drop the Iceberg table and copy it afresh");
        }
        return Optional.empty();
    }

    private static Optional<Diagnosis> of(Scope scope, Throwable error, String hint) {
        String cause = error.getCause() instanceof IOException failure ? ": " + failure.getMessage() : "";
        return Optional.of(new Diagnosis(scope, false, null, "Iceberg: " + error.getMessage() + cause, hint));
    }
}
