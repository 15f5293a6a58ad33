package dev.bulkhead.state;

import dev.bulkhead.json.Json;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/**
 * Where a running job answers over HTTP, and the token that it asks for. Only the job's user may read it.
 *
 * @param certificate with TLS, the server's own, in Base64
 */
public record EndpointFile(String url, String token, Optional<String> certificate) {
    public static final String NAME = "endpoint.json";

    /** Nothing if no job runs, whatever a killed one has left, or if the one that runs serves no HTTP. */
    public static Optional<EndpointFile> read(Path folder) throws IOException {
        if (StateFolder.runner(folder).isEmpty()) {
            return Optional.empty();
        }
        Path file = folder.resolve(NAME);
        try {
            Json.Tree json = Json.read(Files.readString(file));
            return Optional.of(new EndpointFile(
                    json.get("url").text(),
                    json.get("token").text(),
                    json.find("certificate").map(Json.Tree::text)));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (AccessDeniedException e) {
            throw new IOException(file + " may be read only by the user who runs the job. Run this as that user", e);
        } catch (IOException | IllegalArgumentException damaged) {
            // The parser's message would quote the token.
            throw new IOException(file + " is damaged. Stop the job and run it again");
        }
    }

    void create(Path file) throws IOException {
        Files.deleteIfExists(file);
        if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        Files.write(
                file,
                Json.object(
                        json -> {
                            json.writeStringField("url", url);
                            json.writeStringField("token", token);
                            if (certificate.isPresent()) {
                                json.writeStringField("certificate", certificate.get());
                            }
                        },
                        false));
    }

    @Override
    public String toString() {
        return url;
    }
}
