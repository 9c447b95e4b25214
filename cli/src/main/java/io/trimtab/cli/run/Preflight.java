package io.trimtab.cli.run;

import io.trimtab.common.BadInputException;
import io.trimtab.common.Text;
import io.trimtab.common.app.CommonSettings;
import io.trimtab.common.kafka.KafkaSettings;
import io.trimtab.common.kafka.TopicAdmin;
import io.trimtab.kube.KubeSettings;
import io.trimtab.local.Ports;
import io.trimtab.topology.TopologyModule;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.Map;

/** Finds bad input before anything is started or written, the quick checks first. */
final class Preflight {
    private Preflight() {}

    static void check(Launch launch) {
        CommonSettings.check(launch.settings(), launch.modules());
        checkPorts(launch);
        if (launch.embedsKafka()) {
            new DataDirectory(launch.dataDir()).check();
        }
        if (launch.runs("watcher") || launch.runs("actuator")) {
            KubeSettings.connect(launch.settings()).close();
        }
        if (!launch.embedsKafka()) {
            TopicAdmin.requireReachable(new KafkaSettings(launch.settings()));
        }
    }

    private static void checkPorts(Launch launch) {
        var flagsByPort = new HashMap<Integer, String>();
        InetAddress address = ownAddress(launch.address());
        checkPort("--port", address, launch.port(), flagsByPort);
        if (launch.runs("topology")) {
            checkPort(
                    "--extender-port",
                    address,
                    launch.settings().get(TopologyModule.EXTENDER_PORT).toString(),
                    flagsByPort);
        }
        if (launch.embedsKafka()) {
            checkPort("--kafka-port", ownAddress(Ports.LOOPBACK), Integer.toString(launch.kafkaPort()), flagsByPort);
        }
    }

    private static InetAddress ownAddress(String name) {
        try (var socket = new ServerSocket(0, 1, InetAddress.getByName(name))) {
            return socket.getInetAddress();
        } catch (IOException failure) {
            throw new BadInputException(
                    "Cannot listen on %s (%s). Give --address one of this machine's addresses, or 0.0.0.0 for all."
                            .formatted(name, Text.cause(failure)),
                    failure);
        }
    }

    private static void checkPort(String flag, InetAddress address, String text, Map<Integer, String> flagsByPort) {
        if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65_535) {
            throw new BadInputException("%s is not a port. Give %s a number from 1 to 65535.".formatted(text, flag));
        }
        int port = Integer.parseInt(text);
        if (port == 0) {
            return;
        }
        String other = flagsByPort.put(port, flag);
        if (other != null) {
            throw new BadInputException(
                    "%s and %s are both %d. Give each a port of its own.".formatted(other, flag, port));
        }
        try (var socket = new ServerSocket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(address, port));
        } catch (IOException failure) {
            throw new BadInputException(
                    "Cannot listen on port %d of %s (%s). Stop what uses it, or choose another with %s."
                            .formatted(port, address.getHostAddress(), Text.cause(failure), flag),
                    failure);
        }
    }
}
