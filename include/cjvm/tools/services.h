/* services.h: what the VM offers to the JDK's tools while it runs: attaching, and performance counters. */
#ifndef CJVM_TOOLS_SERVICES_H
#define CJVM_TOOLS_SERVICES_H

/* Listens to events, so it comes before there is a Thread. */
void services_prepare(void);
/* The class library is up, so tools may be served from now on. */
void services_start(void);

#endif
