// helper
import com.sun.jdi.Field;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.event.AccessWatchpointEvent;
import com.sun.jdi.event.ExceptionEvent;
import com.sun.jdi.event.MethodEntryEvent;
import com.sun.jdi.event.MethodExitEvent;
import com.sun.jdi.event.ModificationWatchpointEvent;
import com.sun.jdi.event.MonitorContendedEnterEvent;
import com.sun.jdi.event.MonitorContendedEnteredEvent;
import com.sun.jdi.event.MonitorWaitEvent;
import com.sun.jdi.event.MonitorWaitedEvent;
import com.sun.jdi.event.ThreadDeathEvent;
import com.sun.jdi.event.ThreadStartEvent;
import com.sun.jdi.request.ExceptionRequest;
import com.sun.jdi.request.MethodEntryRequest;
import com.sun.jdi.request.MethodExitRequest;
import com.sun.jdi.request.MonitorContendedEnterRequest;
import com.sun.jdi.request.MonitorContendedEnteredRequest;
import com.sun.jdi.request.MonitorWaitRequest;
import com.sun.jdi.request.MonitorWaitedRequest;
import com.sun.jdi.request.StepRequest;
import com.sun.jdi.request.ThreadDeathRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Takes Ledger through each thing that a debugger can do. Its arguments are the command of the VM. */
final class DebuggerFeatures extends DebugSession {
    private ThreadReference thread;

    private DebuggerFeatures(String[] command) throws Exception {
        super(List.of(command), "Ledger");
    }

    private void locals() throws Exception {
        Check.equal(1, vm.classesByName("java.lang.ArithmeticException").size());
        thread = runTo("pause");
        Check.equal("main", thread.name());
        Check.equal(3, thread.frameCount());
        Check.equal("all d=4.0 f=3.0 i=1 j=2 s=\"five\"", describe(thread.frame(1)));
        set(thread.frame(1), "i", vm.mirrorOf(-1));
        set(thread.frame(1), "j", vm.mirrorOf(1L << 40));
        set(thread.frame(1), "f", vm.mirrorOf(0.5f));
        set(thread.frame(1), "d", vm.mirrorOf(0.25));
        set(thread.frame(1), "s", null);
        Check.equal(42, intOf(main.invokeMethod(thread, method("twice"), List.of(vm.mirrorOf(21)), 0)));
    }

    private void steps() throws Exception {
        int line = runTo("steps").frame(0).location().lineNumber();
        Check.equal("twice", step(thread, StepRequest.STEP_INTO).method().name());
        Check.equal(3, step(thread, StepRequest.STEP_MIN, StepRequest.STEP_INTO).codeIndex());
        Check.equal(line, step(thread, StepRequest.STEP_OUT).lineNumber());
        Check.equal(line + 1, step(thread, StepRequest.STEP_OVER).lineNumber());
        Check.equal(line + 2, step(thread, StepRequest.STEP_OVER).lineNumber());
        Check.equal("steps first=2 second=4", describe(thread.frame(0)));
    }

    private void frames() throws Exception {
        runTo(method("twice").allLineLocations().get(2));
        thread.popFrames(thread.frame(0));
        Check.equal("frames", describe(thread.frame(0)));
        runTo("pause");
        thread.popFrames(thread.frame(1));
        Check.equal("frames", describe(thread.frame(0)));
        Check.equal(List.of(), thread.ownedMonitors());
        runTo("locked");
        Check.equal(List.of(main.classObject()), thread.ownedMonitors());
        thread.forceEarlyReturn(vm.mirrorOf(1L << 33));
    }

    private void watchpoints() throws Exception {
        Field total = main.fieldByName("total");
        ModificationWatchpointEvent change =
                until(ModificationWatchpointEvent.class, requests.createModificationWatchpointRequest(total));
        Check.equal("main 0 7", change.location().method().name() + " " + change.valueCurrent() + " " + change.valueToBe());
        Check.equal(List.of(change.object()), main.instances(0));
        AccessWatchpointEvent access = until(AccessWatchpointEvent.class, requests.createAccessWatchpointRequest(total));
        Check.equal("add 7", access.location().method().name() + " " + access.valueCurrent());
    }

    private void exceptionsAndCalls() throws Exception {
        runTo("exceptions");
        ExceptionRequest exceptions = requests.createExceptionRequest(null, true, true);
        exceptions.addClassFilter(main);
        ExceptionEvent thrown = until(ExceptionEvent.class, exceptions);
        Check.equal("java.lang.IllegalStateException", text(thrown.exception()));
        Check.equal(method("fail"), thrown.location().method());
        Check.equal(method("exceptions"), thrown.catchLocation().method());
        Check.equal(thrown.catchLocation(), step(thread, StepRequest.STEP_OVER));

        MethodExitRequest exits = requests.createMethodExitRequest();
        exits.addClassFilter(main);
        Check.equal(8, intOf(until(MethodExitEvent.class, exits).returnValue()));
        MethodEntryRequest entries = requests.createMethodEntryRequest();
        entries.addClassFilter(main);
        Check.equal("pause", until(MethodEntryEvent.class, entries).method().name());
    }

    private void monitors() throws Exception {
        runTo("monitors");
        ThreadReference other;
        do other = until(ThreadStartEvent.class, requests.createThreadStartRequest()).thread();
        while (!other.name().equals("contender"));
        Check.equal("helpers", other.threadGroup().name());
        Check.equal(List.of(other), other.threadGroup().threads());
        Check.equal(List.of(other.threadGroup()), thread.threadGroup().threadGroups());

        ObjectReference lock = (ObjectReference) staticValue("lock");
        MonitorContendedEnterRequest enter = requests.createMonitorContendedEnterRequest();
        enter.addClassFilter(main);
        Check.equal(lock, until(MonitorContendedEnterEvent.class, enter).monitor());
        other.resume(); // The agent takes a thread for running until it has left its event.
        while (other.status() != ThreadReference.THREAD_STATUS_MONITOR) Thread.sleep(1);
        main.setValue(main.fieldByName("done"), vm.mirrorOf(true));
        runTo("pause");
        Check.equal(lock, other.currentContendedMonitor());
        Check.equal(thread, lock.owningThread());
        Check.equal(2, lock.entryCount());
        Check.equal(List.of(other), lock.waitingThreads());
        Check.equal(1, thread.ownedMonitorsAndFrames().get(0).stackDepth());

        MonitorContendedEnteredRequest entered = requests.createMonitorContendedEnteredRequest();
        entered.addThreadFilter(other);
        Check.equal(lock, until(MonitorContendedEnteredEvent.class, entered).monitor());
        MonitorWaitRequest wait = requests.createMonitorWaitRequest();
        wait.addThreadFilter(other);
        Check.equal(1, until(MonitorWaitEvent.class, wait).timeout());
        MonitorWaitedRequest waited = requests.createMonitorWaitedRequest();
        waited.addThreadFilter(other);
        Check.that(until(MonitorWaitedEvent.class, waited).timedout(), "the wait timed out");
        awaitDeath(other);
    }

    private void awaitDeath(ThreadReference other) throws Exception {
        ThreadDeathRequest death = requests.createThreadDeathRequest();
        death.addThreadFilter(other);
        Check.equal(other, until(ThreadDeathEvent.class, death).thread());
    }

    private void suspension() throws Exception {
        runTo("pause");
        ThreadReference other = (ThreadReference) staticValue("other");
        Check.equal("disturbed", other.frame(0).location().method().name());
        var spins = staticValue("spins");
        Thread.sleep(20);
        Check.equal(spins, staticValue("spins"));
        other.resume();
        Check.fails(IncompatibleThreadStateException.class, other::frames);
        while (spins.equals(staticValue("spins"))) Thread.sleep(1);
        StackFrame frame = thread.frame(1);
        other.stop((ObjectReference) frame.getValue(frame.visibleVariableByName("thrown")));
        while (other.status() != ThreadReference.THREAD_STATUS_SLEEPING) Thread.sleep(1);
        other.suspend();
        other.interrupt();
        Thread.sleep(20);
        Check.that(other.frame(0).location().method().isNative(), "a suspended thread stays where it slept");
    }

    private void virtual() throws Exception {
        runTo("pause");
        ThreadReference other = (ThreadReference) staticValue("other");
        Check.equal(ThreadReference.THREAD_STATUS_WAIT, other.status());
        List<StackFrame> deep = other.frames().stream().filter(frame -> frame.location().method().name().equals("deep")).toList();
        Check.equal(101, deep.size());
        Check.equal("deep depth=70", describe(deep.get(70)));

        Check.equal(other, runTo(method("carried").allLineLocations().get(1)));
        set(other.frame(0), "before", vm.mirrorOf(1000));
        Check.equal(method("carried").allLineLocations().get(2), step(other, StepRequest.STEP_OVER));
        runTo("twice");
        Check.equal(10, intOf(main.invokeMethod(other, method("deep"), List.of(vm.mirrorOf(10)), ObjectReference.INVOKE_SINGLE_THREADED)));
        awaitDeath(other);
    }

    private void hotSwap() throws Exception {
        runTo("version");
        String file = Files.readString(Path.of("debuggee/Ledger.class"), StandardCharsets.ISO_8859_1);
        vm.redefineClasses(Map.of(main, file.replace("\3old", "\3new").getBytes(StandardCharsets.ISO_8859_1)));
        Check.that(thread.frame(0).location().method().isObsolete(), "the changed method is obsolete");
        Check.that(!thread.frame(1).location().method().isObsolete(), "its caller is not");
        Check.equal(method("main"), step(thread, StepRequest.STEP_OUT).method());
    }

    public static void main(String[] command) throws Exception {
        boolean hasVirtualThreads = Runtime.version().feature() >= 21;
        try (DebuggerFeatures test = new DebuggerFeatures(command)) {
            test.locals();
            test.steps();
            test.frames();
            test.watchpoints();
            test.exceptionsAndCalls();
            test.monitors();
            test.suspension();
            if (hasVirtualThreads) test.virtual();
            test.hotSwap();
            Check.equal("-1 1099511627776 0.5 0.25 null\n4\n20 2 8589934592 false\nstopped\ninterrupted\n"
                    + (hasVirtualThreads ? "1006\n" : "") + "old\nnew", test.finish());
        }
    }
}
