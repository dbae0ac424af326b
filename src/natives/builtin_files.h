/* builtin_files.h: BUILTINS(NAME) for each table NAME_builtins. */
BUILTINS(class_loader)
BUILTINS(module)
BUILTINS(platform)
BUILTINS(unsafe)
BUILTINS(foreign)
BUILTINS(arraycopy)
BUILTINS(memory)
