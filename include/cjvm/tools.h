/* tools.h: agents, which watch and change the running VM through JVMTI.
 * What the natives need of them is in runtime/upcalls.h. */
#ifndef CJVM_TOOLS_H
#define CJVM_TOOLS_H

#include "cjvm/runtime.h"

/* ---- The agents that `options` names. These come in the order of the VM's life. ---- */

/* Runs each one's Agent_OnLoad, which may change `options`. There is no Thread yet. False, with a malloc'd
 * message, if one is missing or fails. */
bool agents_load(char **error);
/* The stages of a cold boot: JNI works for java.base; the module system is up; and the VM is ready, which
 * is when Java agents run their premain. */
void jvmti_start_early(Thread *thread);
void jvmti_start(Thread *thread);
void jvmti_go_live(Thread *thread);

/* ---- Agents that come later ---- */

/* Loads an agent and runs its Agent_OnAttach. `library` is a path, or else a name such as "instrument".
 * `arguments` may be NULL. Appends the answer that the JDK's Attach API reads: "return code: N\n", or why
 * the agent did not run, in which case it returns false and may leave an exception. */
bool agent_attach(Thread *thread, const char *library, bool is_path, const char *arguments, Buffer *answer);

#endif
