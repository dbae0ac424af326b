// helper
import com.sun.jdi.Bootstrap;
import com.sun.jdi.ClassType;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.Location;
import com.sun.jdi.Method;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A program from the folder `debuggee`, under the JDK's JDWP agent, and what the tests of debugging do to it. */
class DebugSession implements AutoCloseable {
    static final int PATIENCE_MILLIS = 120_000;

    final Process process;
    final VirtualMachine vm;
    final EventRequestManager requests;
    final ClassType main;

    /** Runs it as far as the preparation of its main class. */
    DebugSession(List<String> command, String mainClass) throws Exception {
        ListeningConnector listener = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(connector -> connector.name().endsWith("SocketListen")).findAny().orElseThrow();
        Map<String, Connector.Argument> settings = listener.defaultArguments();
        settings.get("localAddress").setValue("127.0.0.1");
        settings.get("timeout").setValue("" + PATIENCE_MILLIS);
        String port = listener.startListening(settings).replaceAll(".*:", "");
        List<String> words = new ArrayList<>(command);
        words.addAll(List.of("-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port, "-cp", "debuggee", mainClass));
        process = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        vm = listener.accept(settings);
        listener.stopListening(settings);
        requests = vm.eventRequestManager();
        vm.eventQueue().remove();
        ClassPrepareRequest prepare = requests.createClassPrepareRequest();
        prepare.addClassFilter(mainClass);
        main = (ClassType) until(ClassPrepareEvent.class, prepare).referenceType();
    }

    /** Waits for the next event, which must be of that kind. */
    final <T extends Event> T await(Class<T> kind) throws InterruptedException {
        EventSet events = vm.eventQueue().remove(PATIENCE_MILLIS);
        Check.that(events != null, "no " + kind.getSimpleName() + " came");
        return kind.cast(events.iterator().next());
    }

    /** Lets all threads run until the request has had its first event. */
    final <T extends Event> T until(Class<T> kind, EventRequest request) throws InterruptedException {
        request.enable();
        vm.resume();
        T event = await(kind);
        requests.deleteEventRequest(request);
        return event;
    }

    ThreadReference runTo(Location location) throws InterruptedException {
        return until(BreakpointEvent.class, requests.createBreakpointRequest(location)).thread();
    }

    ThreadReference runTo(String method) throws InterruptedException {
        return runTo(method(method).location());
    }

    Location step(ThreadReference thread, int size, int depth) throws InterruptedException {
        return until(StepEvent.class, requests.createStepRequest(thread, size, depth)).location();
    }

    Location step(ThreadReference thread, int depth) throws InterruptedException {
        return step(thread, StepRequest.STEP_LINE, depth);
    }

    Method method(String name) {
        return main.methodsByName(name).get(0);
    }

    Value staticValue(String name) {
        return main.getValue(main.fieldByName(name));
    }

    static int intOf(Value value) {
        return ((IntegerValue) value).value();
    }

    static String text(Value value) {
        return value instanceof ObjectReference object && !(value instanceof StringReference) ? object.type().name() : "" + value;
    }

    /** For example "add a=1 b=2". */
    static String describe(StackFrame frame) throws Exception {
        StringBuilder line = new StringBuilder(frame.location().method().name());
        List<LocalVariable> variables = frame.visibleVariables();
        Map<LocalVariable, Value> values = frame.getValues(variables);
        variables.stream().map(variable -> " " + variable.name() + "=" + text(values.get(variable))).sorted().forEach(line::append);
        return line.toString();
    }

    static void set(StackFrame frame, String name, Value value) throws Exception {
        frame.setValue(frame.visibleVariableByName(name), value);
    }

    /** Lets it run to its end without a debugger, and returns its output. */
    String finish() throws Exception {
        vm.dispose();
        String output = new String(process.getInputStream().readAllBytes());
        Check.equal(0, process.waitFor());
        return output.strip();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
