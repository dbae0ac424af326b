package jdk.internal.vm;

import jdk.internal.misc.InnocuousThread;

/** The thread that delivers the management beans' notifications about collections and thresholds. */
final class MemoryNotifier implements Runnable {
    private static boolean started;

    private MemoryNotifier() {}

    /** Called by the VM, for the first listener and before threads are first listed. */
    static synchronized void start() {
        if (started) return;
        Thread thread = InnocuousThread.newSystemThread("Notification Thread", new MemoryNotifier());
        thread.setDaemon(true);
        thread.start();
        started = true;
    }

    @Override
    public void run() {
        while (true) {
            try {
                deliverNext();
            } catch (Throwable failure) {
                // A full heap or a faulty listener costs this notification, and not the later ones.
            }
        }
    }

    /** Waits for the next collection or change of a threshold, and tells the listeners. */
    private static native void deliverNext();
}
