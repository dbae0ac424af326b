/* hindrances.c: the native side of Hindered.java. Preloaded with HINDER=signals, it is a host with handlers.
 */
#include <errno.h>
#include <jni.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Makes membarrier fail in all threads of this process. */
JNIEXPORT jboolean JNICALL Java_Hindered_forbidMembarrier(JNIEnv *env, jclass cls)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {4, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program) == 0;
}

/* Sets element 0 to 1, and element 1 to 2 after a sleep, all in one critical section. */
JNIEXPORT void JNICALL Java_Hindered_holdArray(JNIEnv *env, jclass cls, jintArray array, jint millis)
{
    volatile jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    elements[0] = 1;
    for (int i = 0; i < millis / 10; i++)
        usleep(10000);
    (*env)->ReleasePrimitiveArrayCritical(env, array, (*env)->GetPrimitiveArrayCritical(env, array, NULL), 0);
    elements[1] = 2;
    (*env)->ReleasePrimitiveArrayCritical(env, array, (jint *)elements, 0);
}

static sigjmp_buf recovery;
static volatile sig_atomic_t last_signal;

static void recover(int number, siginfo_t *info, void *context)
{
    last_signal = info->si_signo;
    if (number == SIGSEGV)
        siglongjmp(recovery, 1);
}

/* Returns the signal that the host's handler saw. */
JNIEXPORT jint JNICALL Java_Hindered_provoke(JNIEnv *env, jclass cls, jint number)
{
    static int *volatile nowhere;
    last_signal = 0;
    if (number != SIGSEGV)
        raise(number);
    else if (!sigsetjmp(recovery, 1))
        *nowhere = 1;
    return last_signal;
}

__attribute__((constructor)) static void hinder(void)
{
    const char *how = getenv("HINDER");
    if (how && strcmp(how, "signals") == 0) {
        struct sigaction action = {.sa_sigaction = recover, .sa_flags = SA_SIGINFO};
        static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGPIPE, SIGXFSZ};
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
            sigaction(numbers[i], &action, NULL);
    }
}

/* As a program, it runs a command for which membarrier fails. */
int main(int argc, char **argv)
{
    return Java_Hindered_forbidMembarrier(NULL, NULL) ? execvp(argv[1], argv + 1) : 77;
}
