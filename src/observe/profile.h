/* profile.h: -Xprof. */
#ifndef CJVM_OBSERVE_PROFILE_H
#define CJVM_OBSERVE_PROFILE_H

/* Returns NULL, or a malloc'd message that says what is wrong. */
char *profile_start(const char *path_pattern);

#endif
