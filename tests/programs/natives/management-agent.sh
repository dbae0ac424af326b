#!/usr/bin/env bash
# -Dcom.sun.management.jmxremote starts the JDK's agent, which a JMX client can then reach over loopback.
source "$HERE/../support/check.sh"

jmx=-Dcom.sun.management.jmxremote
open=("$jmx.authenticate=false" "$jmx.ssl=false" "$jmx.host=127.0.0.1" -Djava.rmi.server.hostname=127.0.0.1)
port=$(vm -cp "$CLASSES" ManagementClient)
equal served "$(vm "${open[@]}" "$jmx.port=$port" -cp "$CLASSES" ManagementClient "$port")"
exits 1 'Invalid com.sun.management.jmxremote.port number' "${open[@]}" "$jmx.port=none" -cp "$CLASSES" ManagementClient
