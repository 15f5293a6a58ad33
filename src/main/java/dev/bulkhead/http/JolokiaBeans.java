package dev.bulkhead.http;

import java.io.IOException;
import java.util.Objects;
import javax.management.JMException;
import javax.management.MBeanServer;
import org.jolokia.server.core.request.BadRequestException;
import org.jolokia.server.core.request.EmptyResponseException;
import org.jolokia.server.core.request.JolokiaRequest;
import org.jolokia.server.core.request.NotChangedException;
import org.jolokia.server.core.service.api.JolokiaContext;
import org.jolokia.server.core.service.request.AbstractRequestHandler;
import org.jolokia.server.core.util.jmx.SingleMBeanServerAccess;
import org.jolokia.service.jmx.api.CommandHandler;
import org.jolokia.service.jmx.api.CommandHandlerManager;
import org.jspecify.annotations.Nullable;

/** Has Jolokia work on one MBean server, where its own handler would take all of the process's. */
final class JolokiaBeans extends AbstractRequestHandler {
    private final MBeanServer server;
    private @Nullable CommandHandlerManager commands;

    JolokiaBeans(MBeanServer server) {
        super("jmx", 0);
        this.server = server;
    }

    @Override
    public void init(JolokiaContext context) {
        commands = new CommandHandlerManager(context);
    }

    @Override
    public boolean canHandle(JolokiaRequest request) {
        return true;
    }

    @Override
    public <R extends JolokiaRequest> Object handleRequest(R request, Object earlier)
            throws IOException, JMException, NotChangedException, BadRequestException, EmptyResponseException {
        CommandHandler<R> command = Objects.requireNonNull(commands).getCommandHandler(request.getType());
        return command.handleAllServersAtOnce(request)
                ? command.handleAllServerRequest(new SingleMBeanServerAccess(server), request, earlier)
                : command.handleSingleServerRequest(server, request);
    }
}
