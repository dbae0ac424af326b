/* agent_checks.h: what the JVMTI agents of the tests check themselves with. A wrong answer ends the process.
 */
#include <jvmti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jvmtiEnv *tool;

static void expect(int holds, const char *what, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: expected %s\n", line, what);
    _Exit(1);
}

#define EXPECT(condition) expect(!!(condition), #condition, __LINE__)
#define SAME(expected, text) EXPECT((text) && strcmp(expected, text) == 0)
#define FAILS(error, function, ...) EXPECT((*tool)->function(tool, ##__VA_ARGS__) == JVMTI_ERROR_##error)
#define DO(function, ...) FAILS(NONE, function, ##__VA_ARGS__)
#define JNI(function, ...) (*jni)->function(jni, ##__VA_ARGS__)
