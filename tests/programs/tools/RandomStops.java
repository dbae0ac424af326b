// helper
import com.sun.jdi.LocalVariable;
import com.sun.jdi.Location;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.request.StepRequest;
import java.util.List;
import java.util.Random;

/** Stops Churn at random points, prints its frames, and meddles with them. Its arguments: a seed, and the command of the VM. */
final class RandomStops extends DebugSession {
    private final Random random;

    private RandomStops(List<String> arguments) throws Exception {
        super(arguments.subList(1, arguments.size()), "Churn");
        random = new Random(Long.parseLong(arguments.get(0)));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static void show(ThreadReference thread) throws Exception {
        for (StackFrame frame : thread.frames()) System.out.println(describe(frame) + " @" + frame.location().codeIndex());
        System.out.println(thread.ownedMonitors().size() + " monitors");
    }

    private void meddle(ThreadReference thread) throws Exception {
        switch (random.nextInt(6)) {
            case 0 -> {
                StackFrame frame = any(thread.frames());
                for (LocalVariable variable : frame.visibleVariables().stream().sorted().toList())
                    if (variable.signature().matches("[IJ]")) frame.setValue(variable, vm.mirrorOf(random.nextInt(100)));
            }
            case 1 -> thread.popFrames(thread.frame(1 + random.nextInt(thread.frameCount() - 2)));
            case 2 -> {
                step(thread, StepRequest.STEP_OUT);
                thread.forceEarlyReturn(vm.mirrorOf(random.nextInt()));
                step(thread, StepRequest.STEP_MIN, StepRequest.STEP_INTO);
            }
            case 3 -> {
                step(thread, StepRequest.STEP_OUT);
                step(thread, StepRequest.STEP_OUT);
                step(thread, StepRequest.STEP_OVER);
            }
            case 4 -> {
                List<Location> lines = method(any(List.of("mix", "guarded", "round"))).allLineLocations();
                runTo(any(lines));
            }
            default -> { }
        }
    }

    private void run() throws Exception {
        for (int i = 0; i < 40; i++) {
            ThreadReference thread = runTo("stop");
            show(thread);
            meddle(thread);
            show(thread);
            main.setValue(main.fieldByName("fuse"), vm.mirrorOf(1 + random.nextInt(100_000)));
        }
        main.setValue(main.fieldByName("done"), vm.mirrorOf(true));
        System.out.println(finish());
    }

    public static void main(String[] args) throws Exception {
        try (RandomStops test = new RandomStops(List.of(args))) {
            test.run();
        }
    }
}
