/* injection.c: what the VM changes in a few of the JDK's classes as it defines them: fields that only it
 * sees, and methods whose place a built-in takes. */
#include "guard.h"

/* A class gets each of these unless this JDK declares a field of that name itself. */
static const struct {
    char class_name[40], name[20], descriptor[36];
} injected_fields[] = {
    {"java/lang/Class", "vmclass", "J"},
    {"java/lang/Class", "vmsize", "I"},
    {"java/lang/Class", "vmreferences", "I"},
    {"java/lang/Class", "protectionDomain", "Ljava/security/ProtectionDomain;"},
    {"java/lang/Class", "signers", "[Ljava/lang/Object;"},
    {"java/lang/ClassLoader", "vmloader", "J"},
    {"java/lang/Module", "vmmodule", "J"},
    {"java/lang/invoke/MemberName", "vmtarget", "J"},
    {"java/lang/invoke/ResolvedMethodName", "vmholder", "Ljava/lang/Object;"},
    {"java/lang/invoke/ResolvedMethodName", "vmtarget", "J"},
    {"jdk/internal/vm/Continuation", "pinCount", "I"},
    {"jdk/internal/vm/StackChunk", "outline", "[I"},
    {"jdk/internal/vm/StackChunk", "references", "[Ljava/lang/Object;"},
    {"jdk/internal/vm/StackChunk", "words", "[I"},
    {"jdk/internal/vm/StackChunk", "monitor", "Ljava/lang/Object;"},
    {"jdk/internal/vm/StackChunk", "waiter", "J"},
};

static void inject_field(ClassFile *file, const Symbol *name, const Symbol *descriptor)
{
    for (uint32_t i = 0; i < file->field_count; i++)
        if (file->fields[i].name == name)
            return;
    file->fields = checked_realloc(file->fields, (file->field_count + 1) * sizeof(Field));
    file->fields[file->field_count++] =
        (Field){.name = name, .descriptor = descriptor, .flags = ACC_PRIVATE, .traits = TRAIT_INJECTED};
}

/* Each of these methods becomes a hidden native one, for a built-in. Its code moves to an injected copy. */
static const struct {
    char class_name[52], name[36], parameters[20]; /* The start of the descriptor. */
} replaced_methods[] = {
    {"java/lang/LiveStackFrameInfo", "getLocals", ""},
    {"java/lang/LiveStackFrameInfo", "getStack", ""},
    {"java/lang/invoke/LambdaForm", "compileToBytecode", ""},
    {"java/lang/reflect/ProxyGenerator", "generateProxyClass", ""},
    {"java/net/URLClassLoader", "findClass", ""},
    {"jdk/internal/reflect/MethodHandleAccessorFactory", "newMethodAccessor", ""},
    {"jdk/internal/reflect/MethodHandleAccessorFactory", "newConstructorAccessor", ""},
    {"jdk/internal/reflect/MethodHandleAccessorFactory", "newSerializableConstructorAccessor", ""},
    {"jdk/internal/reflect/MethodHandleAccessorFactory", "newFieldAccessor", ""},
    {"jdk/internal/loader/BuiltinClassLoader", "findClassOnClassPathOrNull", ""},
    {"jdk/internal/loader/BuiltinClassLoader", "findResourceOnClassPath", ""},
    {"jdk/internal/loader/BuiltinClassLoader", "findResourcesOnClassPath", ""},
    {"jdk/internal/loader/URLClassPath$JarLoader", "getJarFile", "(Ljava/net/URL;)"},
    {"jdk/internal/foreign/abi/fallback/FFIType", "toFFIType", ""},
    {"jdk/internal/foreign/abi/fallback/FallbackLinker", "assertNotEmpty", ""},
    {"jdk/internal/foreign/abi/fallback/FallbackLinker", "canonicalLayouts", ""},
    {"jdk/internal/foreign/abi/fallback/LibFallback", "doDowncall", "(L"},
};

static void replace_method(ClassFile *file, const Symbol *name, const char *parameters)
{
    for (uint32_t i = 0, count = file->method_count; i < count; i++) {
        if (file->methods[i].name != name || !text_starts_with(file->methods[i].descriptor->text, parameters))
            continue;
        file->methods = checked_realloc(file->methods, (file->method_count + 1) * sizeof(Method));
        Method *method = &file->methods[i], *copy = &file->methods[file->method_count++];
        memcpy(copy, method, sizeof *copy);
        copy->flags = ACC_PRIVATE | (method->flags & ACC_STATIC);
        copy->traits |= TRAIT_INJECTED;
        method->flags |= ACC_NATIVE;
        method->traits |= TRAIT_HIDDEN;
        method->bytecode = NULL;
        method->code_length = method->handler_count = method->max_stack = 0;
        method->max_locals = method->argument_slots;
    }
}

void jdk_prepare_class(ClassFile *file)
{
    check_required_members(file);
    for (size_t i = 0; i < COUNT_OF(replaced_methods); i++)
        if (strcmp(file->name->text, replaced_methods[i].class_name) == 0)
            replace_method(file, symbol_of(replaced_methods[i].name), replaced_methods[i].parameters);
    for (size_t i = 0; i < COUNT_OF(injected_fields); i++)
        if (strcmp(file->name->text, injected_fields[i].class_name) == 0)
            inject_field(file, symbol_of(injected_fields[i].name), symbol_of(injected_fields[i].descriptor));
}
