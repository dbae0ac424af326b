/* translations.c: -XX:PrintTranslation, which prints each translation of some methods. */
#include "cjvm/interpreter.h"
#include "observer.h"

#include <stdio.h>

static MethodPatterns patterns;

static void code_made(const Event *event)
{
    if (!method_patterns_match(&patterns, event->code->method))
        return;
    AUTO_BUFFER text = {0};
    code_print(&text, event->code);
    fprintf(stderr, "%s\n", text.data);
}

void translations_start(void)
{
    method_patterns_add(&patterns, options.print_translation);
    events_listen(EVENT_CODE_MADE, code_made);
}
