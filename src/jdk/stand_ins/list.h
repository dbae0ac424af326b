/* list.h: every stand-in but the intrinsics. guard.h explains the basis.
 *
 *     STAND_IN(name, basis)    one for each StandIn, in its order; a JDK without the first class lacks it
 *     FAMILY(name, basis)      heads rows that are judged one by one
 *     WHOLE_CLASS(class)       the stand-in for any method of that class */
STAND_IN(lambdas,
         "java/lang/invoke/LambdaMetafactory.* java/lang/invoke/AbstractValidatingLambdaMetafactory.* "
         "java/lang/invoke/InnerClassLambdaMetafactory.* "
         "java/lang/invoke/InnerClassLambdaMetafactory$ForwardingMethodGenerator.* "
         "java/lang/invoke/TypeConvertingMethodAdapter java/lang/invoke/SerializedLambda.<init> ")

STAND_IN(concatenation, "java/lang/invoke/StringConcatFactory.makeConcatWithConstants "
                        "java/lang/StringConcatHelper.stringOf java/lang/StringConcatHelper.simpleConcat "
                        "java/lang/StringConcatHelper.mix java/lang/StringConcatHelper.prepend "
                        "java/lang/StringConcatHelper.newString ")

STAND_IN(records, "java/lang/runtime/ObjectMethods.* java/lang/StringConcatHelper.stringOf "
                  "java/lang/StringConcatHelper.simpleConcat java/lang/StringConcatHelper.mix "
                  "java/lang/StringConcatHelper.prepend java/lang/StringConcatHelper.newString ")

STAND_IN(switches, "java/lang/runtime/SwitchBootstraps.* ")

STAND_IN(method_handles,
         "java/lang/invoke/InvokerBytecodeGenerator.generateCustomizedCode "
         "java/lang/invoke/LambdaForm.compileToBytecode java/lang/invoke/LambdaForm.names "
         "java/lang/invoke/LambdaForm.arity java/lang/invoke/LambdaForm.result "
         "java/lang/invoke/LambdaForm.customized java/lang/invoke/LambdaForm.vmentry "
         "java/lang/invoke/LambdaForm.isCompiled java/lang/invoke/LambdaForm$Name.type "
         "java/lang/invoke/LambdaForm$Name.function java/lang/invoke/LambdaForm$Name.arguments "
         "java/lang/invoke/LambdaForm$Name.index java/lang/invoke/LambdaForm$NamedFunction.member "
         "java/lang/invoke/LambdaForm$NamedFunction.resolvedHandle "
         "java/lang/invoke/LambdaForm$BasicType.btChar java/lang/invoke/Invokers.invokeHandleForm "
         "java/lang/invoke/Invokers.checkExactType java/lang/invoke/Invokers.checkGenericType "
         "java/lang/invoke/Invokers.checkCustomized java/lang/invoke/MethodHandle.type "
         "java/lang/invoke/MethodHandle.form java/lang/invoke/MethodHandle.maybeCustomize "
         "java/lang/invoke/DirectMethodHandle.internalMemberName* "
         "java/lang/invoke/DirectMethodHandle.constructorMethod "
         "java/lang/invoke/DirectMethodHandle.allocateInstance "
         "java/lang/invoke/DelegatingMethodHandle.getTarget "
         "java/lang/invoke/MethodHandleImpl$AsVarargsCollector.getTarget ")

STAND_IN(var_handles, "java/lang/invoke/VarHandleGuards.guard_L_L java/lang/invoke/VarHandle.exact "
                      "java/lang/invoke/VarHandle.vform java/lang/invoke/VarForm.implClass "
                      "java/lang/invoke/Invokers.varHandleMethodInvokerForm ")

STAND_IN(accessors, "jdk/internal/reflect/MethodHandleAccessorFactory.new* "
                    "jdk/internal/reflect/DirectMethodHandleAccessor.* "
                    "jdk/internal/reflect/DirectConstructorHandleAccessor.* "
                    "jdk/internal/reflect/MethodHandleObjectFieldAccessorImpl.* "
                    "jdk/internal/reflect/MethodHandleIntegerFieldAccessorImpl.fieldAccessor "
                    "java/lang/invoke/LambdaForm.customized java/lang/invoke/LambdaForm.vmentry "
                    "java/lang/invoke/MethodHandle.type java/lang/invoke/MethodHandle.form "
                    "sun/invoke/util/ValueConversions.unbox* ")

STAND_IN(proxies, "java/lang/reflect/ProxyGenerator.* java/lang/reflect/ProxyGenerator$ProxyMethod.* "
                  "java/lang/reflect/Proxy.h java/lang/Class.privateGetPublicMethods ")

STAND_IN(short_cut,
         "jdk/internal/loader/BuiltinClassLoader.loadClass* "
         "jdk/internal/loader/BuiltinClassLoader.findClass* "
         "jdk/internal/loader/BuiltinClassLoader.findResource* "
         "jdk/internal/loader/BuiltinClassLoader.defineClass jdk/internal/loader/BuiltinClassLoader.ucp "
         "jdk/internal/loader/ClassLoaders$AppClassLoader.loadClassOrNull "
         "jdk/internal/loader/URLClassPath.path jdk/internal/loader/URLClassPath$JarLoader.* "
         "jdk/internal/loader/URLClassPath$FileLoader.* jdk/internal/loader/Resource "
         "java/security/SecureClassLoader.defineClass java/util/jar/JarFile java/util/jar/Manifest "
         "java/util/jar/Attributes java/util/zip/ZipFile java/net/URL.protocol java/net/URL.file "
         "java/net/URL.authority java/net/URL.ref java/util/ArrayList.size ")

STAND_IN(url_loaders,
         "java/net/URLClassLoader.findClass java/net/URLClassLoader$1.* java/net/URLClassLoader.ucp "
         "jdk/internal/loader/URLClassPath.getResource jdk/internal/loader/URLClassPath.closeLoaders "
         "jdk/internal/loader/URLClassPath$JarLoader.* jdk/internal/loader/URLClassPath$FileLoader.* "
         "jdk/internal/loader/Resource java/security/SecureClassLoader.defineClass "
         "java/security/ProtectionDomain.codesource java/security/CodeSource.location java/util/jar/JarFile "
         "java/util/zip/ZipFile java/io/File.path java/net/URL.protocol java/net/URL.file "
         "java/util/ArrayList.elementData java/util/ArrayList.size ")

STAND_IN(unsafe_accessors, "jdk/internal/misc/Unsafe.get* jdk/internal/misc/Unsafe.put* ")

STAND_IN(
    boot_layer,
    "jdk/internal/module/ModuleBootstrap.boot2 jdk/internal/module/ModuleBootstrap.<clinit> "
    "jdk/internal/module/DefaultRoots.* jdk/internal/module/ModuleLoaderMap jdk/internal/module/ServicesCatalog "
    "java/lang/module/Resolver.* java/lang/module/Configuration.<init> java/lang/ModuleLayer.* "
    "java/lang/Module.defineModules jdk/internal/loader/BuiltinClassLoader.loadModule ")

/* What Presets.fillSecuritySettings does in place of loadMaster. */
STAND_IN(security_settings, "java/security/Security$SecPropLoader.* java/security/Security.<clinit> "
                            "java/security/Security.initialize ")

/* The classes of VarHandle whose access modes var_handles.c writes in line. */
FAMILY(access_modes, "")
#define VARIABLES(type) \
    WHOLE_CLASS("java/lang/invoke/VarHandle" type "$FieldInstanceReadOnly") \
    WHOLE_CLASS("java/lang/invoke/VarHandle" type "$FieldInstanceReadWrite") \
    WHOLE_CLASS("java/lang/invoke/VarHandle" type "$FieldStaticReadOnly") \
    WHOLE_CLASS("java/lang/invoke/VarHandle" type "$FieldStaticReadWrite") \
    WHOLE_CLASS("java/lang/invoke/VarHandle" type "$Array")
#define VIEW(type) WHOLE_CLASS("java/lang/invoke/VarHandleByteArrayAs" type "$ArrayHandle")
VARIABLES("References")
VARIABLES("Booleans")
VARIABLES("Bytes")
VARIABLES("Shorts")
VARIABLES("Chars")
VARIABLES("Ints")
VARIABLES("Longs")
VARIABLES("Floats")
VARIABLES("Doubles")
VIEW("Shorts")
VIEW("Chars")
VIEW("Ints")
VIEW("Longs")
VIEW("Floats")
VIEW("Doubles")
#undef VARIABLES
#undef VIEW
