package dev.bulkhead.assist.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/** The transport as the AWS SDK's HTTP client. The one that S3 uses would not end on an interruption. */
record BedrockHttp(Transport transport) implements SdkHttpClient {
    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        return new ExecutableHttpRequest() {
            @Override
            public HttpExecuteResponse call() throws IOException {
                try (InputStream body =
                        request.contentStreamProvider().orElseThrow().newStream()) {
                    SdkHttpRequest head = request.httpRequest();
                    Reply reply = transport.post(head.getUri(), head.headers(), body.readAllBytes());
                    return HttpExecuteResponse.builder()
                            .response(SdkHttpResponse.builder()
                                    .statusCode(reply.status)
                                    .build())
                            .responseBody(
                                    AbortableInputStream.create(new ByteArrayInputStream(reply.body.getBytes(UTF_8))))
                            .build();
                }
            }

            @Override
            public void abort() {
                // Only the SDK's own time limits abort, and none is set.
            }
        };
    }

    @Override
    public void close() {
        // The transport holds nothing that needs it.
    }
}
