package dev.bulkhead.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.control.Watched;
import dev.bulkhead.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import javax.management.JMException;
import javax.management.MBeanServer;
import org.jolokia.json.JSONStructure;
import org.jolokia.server.core.config.ConfigKey;
import org.jolokia.server.core.config.StaticConfiguration;
import org.jolokia.server.core.http.HttpRequestHandler;
import org.jolokia.server.core.request.BadRequestException;
import org.jolokia.server.core.request.EmptyResponseException;
import org.jolokia.server.core.service.JolokiaServiceManagerFactory;
import org.jolokia.server.core.service.api.JolokiaServiceManager;
import org.jolokia.server.core.service.impl.QuietLogHandler;
import org.jolokia.service.serializer.JolokiaSerializer;

/** JMX over HTTP. Jolokia starts with the first request, once for each right. */
final class JolokiaApi implements Route.Action {
    static final String PATH = "/jolokia";

    private final Watched job;
    private final Map<Keys.Right, HttpRequestHandler> handlers = new EnumMap<>(Keys.Right.class);

    JolokiaApi(Watched job) {
        this.job = job;
    }

    static boolean serves(String path) {
        return path.equals(PATH) || path.startsWith(PATH + "/");
    }

    @Override
    public Reply answer(Call call) throws Rejection, Control.Unable {
        Map<String, String[]> parameters = new HashMap<>();
        call.query().forEach((name, value) -> parameters.put(name, new String[] {value}));
        String path = call.uri().getPath();
        try {
            if (!call.body().isEmpty()) {
                // Jolokia's own parser fails in any manner on a document that breaks off.
                Json.read(call.body());
            }
            HttpRequestHandler handler = handler(call.right(), job.beans());
            JSONStructure answer = call.body().isEmpty()
                    ? handler.handleGetRequest(path, path.substring(PATH.length()), parameters)
                    : handler.handlePostRequest(
                            path, new ByteArrayInputStream(call.body().getBytes(UTF_8)), UTF_8.name(), parameters);
            return Reply.ok(Reply.JSON, answer.toJSONString());
        } catch (BadRequestException | EmptyResponseException | IOException | IllegalArgumentException malformed) {
            throw new Rejection(
                    HTTP_BAD_REQUEST, "That is no request of Jolokia's protocol: " + malformed.getMessage());
        } catch (JMException unforeseen) {
            throw new IllegalStateException(unforeseen);
        }
    }

    private synchronized HttpRequestHandler handler(Keys.Right right, MBeanServer beans) {
        return handlers.computeIfAbsent(right, first -> {
            JolokiaServiceManager services = JolokiaServiceManagerFactory.createJolokiaServiceManager(
                    new StaticConfiguration(
                            ConfigKey.AGENT_ID,
                            "bulkhead-" + UUID.randomUUID(),
                            ConfigKey.ALLOW_ERROR_DETAILS,
                            "false",
                            ConfigKey.INCLUDE_STACKTRACE,
                            "false",
                            ConfigKey.DISABLE_DETECTORS,
                            "true"),
                    new QuietLogHandler(),
                    new JolokiaRules(right));
            services.addService(new JolokiaSerializer());
            services.addService(new JolokiaBeans(beans));
            return new HttpRequestHandler(services.start());
        });
    }
}
