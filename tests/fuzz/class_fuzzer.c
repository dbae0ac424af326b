/* class_fuzzer.c: any bytes as a class file, through all that reads one: the parser, the verifier, the
 * translator at each effort, reference maps, null pointer messages and the printer. None of it is run. */
#include "cjvm/classfile.h"
#include "cjvm/classfile/printer.h"
#include "cjvm/heap.h"
#include "fuzzer.h"
#include "loaders/loaders.h"
#include "translator/translate.h"

enum { CLASSES_BETWEEN_COLLECTIONS = 500, SITES_SAMPLED = 16 };

/* Most inputs end here, without the cost of a class loader and an exception. */
static bool parses(const uint8_t *data, size_t size)
{
    ClassFile file;
    bool parsed = classfile_parse(&file, data, size,
                                  &(ParseOptions){.intern = symbols_intern, .newest_version = UINT8_MAX});
    classfile_free(&file);
    return parsed;
}

/* The verifier and the reference maps are separate analyses, and must agree on what a load finds. */
static void examine_site(Method *method, int bci)
{
    AUTO_FREE uint64_t *bits =
        checked_calloc((method->max_locals + method->max_stack) / 64 + 1, sizeof *bits);
    reference_map_at(method, bci, bits);
    Bytecode bytecode = bytecode_at(method, bci);
    if (bytecode.opcode >= BC_iload && bytecode.opcode <= BC_aload)
        REQUIRE((bits[bytecode.index / 64] >> bytecode.index % 64 & 1) == (bytecode.opcode == BC_aload));
    free(null_pointer_message(method, bci));
}

static void examine_method(Method *method)
{
    AUTO_BUFFER text = {0};
    for (int bci = 0; bci < method->code_length;)
        bci = print_instruction(&text, method, bci);
    options.literal = true;
    const Code *literal = method_code(method);
    options.literal = false;
    for (uint32_t n = 0; n < literal->instruction_count; n += literal->instruction_count / SITES_SAMPLED + 1)
        examine_site(method, literal->sites[n].bci);
    method->code = vm->untranslated;
    for (Code *code = method_code(method); code->effort != EFFORT_HOT;)
        code = method_next_code(code);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Thread *thread;
    static unsigned defined;
    if (!thread)
        thread = fuzzer_boot();
    if (!parses(data, size))
        return 0;
    if (++defined % CLASSES_BETWEEN_COLLECTIONS == 0)
        heap_collect_explicitly(thread);

    Object *loader = CALL(thread, "java/security/SecureClassLoader", "<init>", "(Ljava/lang/ClassLoader;)V",
                          OBJECT_VALUE(NULL))
                         .l;
    REQUIRE(loader);
    ROOT(thread, loader);
    Class *cls =
        class_define(thread, &(ClassDefinition){.loader = loader_of(loader), .bytes = data, .size = size});
    if (!cls || !class_link(thread, cls)) {
        REQUIRE(thread->exception);
        thread->exception = NULL;
        return 0;
    }
    for (uint32_t n = 0; n < cls->method_count; n++)
        if (cls->methods[n].bytecode)
            examine_method(&cls->methods[n]);
    return 0;
}
