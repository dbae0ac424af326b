/* builtin_files.h: BUILTINS(NAME) for each table NAME_builtins. */
BUILTINS(platform)
BUILTINS(unsafe)
