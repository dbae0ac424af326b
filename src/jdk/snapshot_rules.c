/* snapshot_rules.c: what a snapshot must know about the class library. run_state.h says what each list is.
 *
 * The lists of what is allowed are the ones that matter: a JDK that does something new is not misjudged,
 * but has fewer classes initialised in advance or, if it does so while booting, gets no snapshot. */
#include "cjvm/jdk/run_state.h"

const char jdk_property_fields[] = "java/util/Properties.map jdk/internal/misc/VM.savedProps ";

const char jdk_run_fields[] =
    "java/lang/System.in java/lang/System.out java/lang/System.err java/lang/System.initial* "
    "java/lang/System.lineSeparator java/lang/System.notSupportedJnuEncoding "
    "!jdk/internal/util/StaticProperty.JAVA_LOCALE_USE_OLD_ISO_CODES jdk/internal/util/StaticProperty.* jdk/internal/util/SystemProps.customTmpdir "
    "jdk/internal/misc/VM.directMemory jdk/internal/misc/VM.pageAlignDirectMemory "
    "jdk/internal/loader/BootLoader.JAVA_HOME java/io/UnixFileSystem.userDir java/io/UnixFileSystem.javaHome "
    "java/io/FileDescriptor.in java/io/FileDescriptor.out java/io/FileDescriptor.err "
    "java/nio/charset/Charset.defaultCharset java/util/Locale.default* ";

const char jdk_changeable_fields[] =
    "java/lang/System.props jdk/internal/util/StaticProperty.* "
    "java/lang/Thread.contextClassLoader java/lang/ClassLoader.scl jdk/internal/loader/BuiltinClassLoader.ucp "
    "java/net/URL.factory java/net/URL.handlers "
    /* Which modules there are, and whether -ea applies to a class outside the bootstrap loader. */
    "java/lang/System.bootLayer java/lang/Module.layer jdk/internal/module/ServicesCatalog.map "
    "jdk/internal/loader/BuiltinClassLoader.packageToModule jdk/internal/loader/BuiltinClassLoader.nameToModule "
    "java/lang/ClassLoader.classAssertionStatus "
    /* Shelved classes get theirs later. */
    "java/lang/Class.protectionDomain "
    /* Lists and counters, in which the program would see an early entry. */
    "java/lang/Shutdown.hooks java/lang/ThreadGroup.* java/lang/Thread.threadSeqNumber "
    "java/lang/Thread$ThreadIdentifiers.* java/lang/reflect/Proxy$ProxyBuilder.nextUniqueNumber "
    "java/util/Timer.nextSerialNumber java/util/concurrent/Executors$DefaultThreadFactory.poolNumber ";

const char jdk_copied_properties[] = "java.locale.useOldISOCodes ";

const char jdk_run_properties[] =
    "user.* java.home java.io.tmpdir java.library.path sun.boot.library.path sun.java.command java.vm.info "
    "os.version file.encoding native.encoding sun.jnu.encoding stdin.encoding stdout.encoding stderr.encoding "
    "sun.stdout.encoding sun.stderr.encoding ";

const char jdk_layer_properties[] =
    "jdk.module.path jdk.module.main jdk.module.addmods.* jdk.module.enable.native.access.* "
    "jdk.module.illegal.native.access ";

const char jdk_class_finders[] = "java/lang/Class.forName0 java/lang/ClassLoader.findBootstrapClass ";

const char jdk_pure_natives[] =
    "!java/lang/Class.forName0 !java/lang/Class.getProtectionDomain0 "
    "!java/lang/Object.wait* java/lang/Object.* java/lang/Class.* java/lang/String.* java/lang/StringUTF16.* "
    "java/lang/Float.* java/lang/Double.* java/lang/StrictMath.* java/lang/Throwable.* java/lang/Module.* "
    "java/lang/System.arraycopy java/lang/System.identityHashCode java/lang/System.registerNatives "
    "java/lang/Thread.current* java/lang/Thread.holdsLock java/lang/Thread.registerNatives "
    "java/lang/ClassLoader.defineClass* "
    "java/lang/ClassLoader.registerNatives java/lang/ref/Reference.get0 "
    "java/lang/ref/Reference.refersTo0 java/lang/ref/Reference.clear0 "
    "java/lang/ref/PhantomReference.* java/lang/invoke/* java/lang/reflect/* java/security/AccessController.* "
    "java/util/concurrent/atomic/AtomicLong.* jdk/internal/reflect/* jdk/internal/misc/CDS.* "
    "!jdk/internal/misc/Unsafe.allocateMemory0 !jdk/internal/misc/Unsafe.reallocateMemory0 "
    "!jdk/internal/misc/Unsafe.park !jdk/internal/misc/Unsafe.getLoadAverage0 jdk/internal/misc/Unsafe.* "
    "jdk/internal/misc/ScopedMemoryAccess.registerNatives jdk/internal/misc/VM.initialize "
    "jdk/internal/perf/Perf.registerNatives jdk/internal/perf/Perf.createLong ";

const char jdk_boot_natives[] =
    "java/io/FileDescriptor.initIDs java/io/FileInputStream.initIDs java/io/FileOutputStream.initIDs "
    "java/io/UnixFileSystem.initIDs java/io/FileDescriptor.getHandle java/io/FileDescriptor.getAppend "
    "java/io/UnixFileSystem.canonicalize0 java/io/UnixFileSystem.getBooleanAttributes0 "
    "java/lang/Runtime.availableProcessors java/lang/Thread.start0 java/lang/Thread.setPriority0 "
    "java/lang/Thread.isAlive java/lang/Thread.getNextThreadIdOffset java/lang/ref/Finalizer.isFinalizationEnabled "
    "jdk/internal/loader/BootLoader.setBootLoaderUnnamedModule0 jdk/internal/misc/Signal.findSignal0 "
    "jdk/internal/vm/ContinuationSupport.isSupported0 jdk/internal/vm/Continuation.registerNatives ";

const char jdk_replayed_methods[] =
    "java/lang/System.initPhase1 jdk/internal/util/StaticProperty.<clinit> java/util/Locale.initDefault "
    "jdk/internal/module/ModuleBootstrap.addExtraReads jdk/internal/module/ModuleBootstrap.addExtraExportsAndOpens "
    "jdk/internal/loader/URLClassPath.<init> ";

const char jdk_renewed_methods[] =
    "java/lang/System.initPhase3 java/io/UnixFileSystem.<init> jdk/internal/loader/BootLoader.<clinit> ";

const char jdk_common_classes[] =
    /* The language, and the machinery behind it. */
    "java/lang/* java/lang/annotation/* java/lang/constant/* java/lang/invoke/* java/lang/ref/* "
    "java/lang/reflect/* java/lang/runtime/* sun/invoke/** sun/launcher/* sun/reflect/annotation/* "
    "sun/reflect/generics/** sun/reflect/misc/* jdk/internal/access/* jdk/internal/loader/* jdk/internal/math/* "
    "jdk/internal/misc/* jdk/internal/perf/* jdk/internal/ref/* jdk/internal/reflect/* jdk/internal/util/* "
    "jdk/internal/vm/* jdk/internal/constant/* jdk/internal/org/objectweb/asm/* jdk/internal/event/* "
    /* Collections, streams, concurrency and text. */
    "java/util/* java/util/concurrent/** java/util/function/* java/util/random/* java/util/regex/* "
    "java/util/spi/* java/util/stream/* java/math/* java/text/** sun/text/* jdk/internal/icu/** jdk/internal/util/random/* "
    /* Files, jars and URLs. */
    "java/io/* !java/nio/ByteBufferAs* !java/nio/DirectByteBufferR java/nio/* java/nio/channels/* "
    "java/nio/channels/spi/Abstract* java/nio/charset/** java/nio/file/** java/util/jar/* java/util/zip/* "
    "sun/nio/fs/* sun/nio/cs/Stream* sun/nio/cs/UTF_* sun/nio/cs/US_ASCII* sun/nio/cs/ISO_8859_1* "
    "sun/nio/cs/Unicode* sun/nio/cs/Surrogate* sun/nio/cs/ThreadLocal* sun/nio/cs/Array* "
    "sun/nio/ch/File* sun/nio/ch/UnixFile* sun/nio/ch/Channel* sun/nio/ch/IO* sun/nio/ch/Native* sun/nio/ch/Util* "
    "java/net/URI* java/net/URL* java/net/JarURL* sun/net/www/* sun/net/www/protocol/file/* "
    "sun/net/www/protocol/jar/* sun/net/www/protocol/jrt/* jdk/internal/jimage/* "
    "java/security/AccessControl* java/security/BasicPerm* java/security/CodeS* java/security/Permission* "
    "java/security/Privileged* java/security/ProtectionDomain* java/security/SecureClassLoader* "
    "sun/security/action/* sun/security/util/Lazy* sun/security/util/SecurityConstants "
    "java/security/AllPermission java/security/UnresolvedPermission sun/security/util/Debug sun/net/util/URLUtil "
    /* Time, locales and logging. */
    "java/time/** sun/util/* sun/util/calendar/* sun/util/cldr/* sun/util/locale/** sun/util/logging/** "
    "sun/util/resources/cldr/provider/* sun/util/resources/Bundles* sun/util/resources/LocaleData* sun/util/resources/Open* "
    "sun/text/resources/cldr/FormatData* java/util/logging/* jdk/internal/logger/* "
    "sun/text/resources/cldr/ext/FormatData_en sun/text/resources/cldr/ext/FormatData_en_US* "
    /* Modules and agents. */
    "java/lang/module/* jdk/internal/module/* jdk/internal/jrtfs/* jdk/nio/zipfs/* "
    /* The network, and its security. */
    "java/net/* java/nio/channels/spi/* sun/nio/ch/* sun/net/* sun/net/www/http/* sun/net/www/protocol/http/* "
    "sun/net/www/protocol/https/* java/net/http/* jdk/internal/net/http/** com/sun/net/httpserver/** "
    "sun/net/httpserver/* java/security/** javax/crypto/** javax/net/** sun/security/ssl/* sun/security/x509/* "
    "sun/security/pkcs12/* sun/security/validator/* sun/security/rsa/* "
    "sun/security/jca/* sun/security/provider/* sun/security/util/** sun/security/ec/** sun/security/pkcs/* "
    "com/sun/crypto/provider/* "
    /* SQL and XML. */
    "java/sql/* javax/sql/* org/w3c/dom/* org/xml/sax/** javax/xml/* javax/xml/namespace/* jdk/xml/internal/* "
    "com/sun/org/apache/xerces/internal/impl/* com/sun/org/apache/xerces/internal/util/* "
    "com/sun/org/apache/xerces/internal/parsers/* com/sun/org/apache/xerces/internal/jaxp/* "
    /* The tools, with their messages in English. */
    "!com/sun/tools/javac/resources/compiler_* !com/sun/tools/javac/resources/javac_* com/sun/tools/javac/** "
    "com/sun/source/** javax/lang/model/** javax/tools/* javax/annotation/processing/* jdk/internal/opt/* "
    "sun/tools/jar/* com/sun/tools/javap/* com/sun/tools/jdeps/* com/sun/tools/classfile/* "
    "java/lang/classfile/** jdk/internal/classfile/impl/* ";

const char jdk_translated_classes[] =
    "!com/sun/tools/javac/resources/* com/sun/tools/javac/** com/sun/source/** javax/lang/** javax/tools/* "
    "sun/security/jca/* sun/security/provider/* "
    "!java/lang/classfile/** !java/security/cert/* java/** !sun/security/** !sun/management/** !sun/net/httpserver/* "
    "!sun/tools/** sun/** !jdk/internal/net/** !jdk/internal/classfile/** jdk/internal/** jdk/nio/zipfs/* ";

const char jdk_linked_classes[] =
    "java/util/** java/time/** java/io/* java/nio/file/* java/lang/* sun/util/** "
    "java/lang/reflect/* java/security/* sun/security/provider/* javax/xml/** jdk/xml/internal/* "
    "java/math/* java/text/* jdk/internal/util/* sun/nio/fs/* com/sun/tools/javac/** "
    "java/lang/module/* jdk/internal/module/* jdk/internal/loader/* jdk/internal/jrtfs/* jdk/nio/zipfs/* ";

#define SERVICE_LOOKUP \
    "java/lang/System.bootLayer java/lang/Module.layer java/lang/ClassLoader.scl java/lang/Class.forName0 " \
    "jdk/internal/module/ServicesCatalog.map jdk/internal/loader/BuiltinClassLoader.* " \
    "java/lang/ClassLoader.findLoadedClass0 "

#define SECURITY_DEBUG "sun/security/util/Debug"

const PresetRule jdk_presets[] = {
    /* The time zones, for java.util and for java.time. */
    {.leaders = "sun/util/calendar/ZoneInfoFile ",
     .filler = "findZoneClock",
     .test = "setZoneClock",
     .covered = "java/lang/System.currentTimeMillis "},
    {.leaders = "java/time/zone/ZoneRulesProvider ", .test = "hasNoZoneProvider", .covered = SERVICE_LOOKUP},
    {.leaders =
         "sun/util/locale/provider/LocaleProviderAdapter sun/util/locale/provider/LocaleServiceProviderPool "
         "sun/util/locale/provider/CalendarDataUtility java/text/DateFormatSymbols ",
     .caches =
         "sun/util/locale/provider/JRELocaleProviderAdapter sun/util/cldr/CLDRLocaleProviderAdapter "
         "sun/util/cldr/CLDRCalendarDataProviderImpl sun/util/resources/Bundles sun/util/resources/LocaleData ",
     .filler = "fillLocales",
     .test = "hasSameLocaleData",
     /* JDK 21's Class.getSimpleName asks about previews, to no effect on the JDK's own classes. */
     .covered = SERVICE_LOOKUP "jdk/internal/misc/PreviewFeatures.isPreviewEnabled "},
    /* Classes that need only to know that debugging is off. */
    {.leaders =
         SECURITY_DEBUG " sun/security/util/KnownOIDs java/security/MessageDigest java/security/Provider "
                        "java/security/SecureRandom "},
    /* The security settings, the names of algorithms, and the elliptic curves. */
    {.leaders = "java/security/Security ", .base = SECURITY_DEBUG, .filler = "fillSecuritySettings"},
    {.leaders = "sun/security/util/SecurityProviderConstants ", .base = SECURITY_DEBUG},
    {.leaders = "sun/security/util/CurveDB ", .base = SECURITY_DEBUG},
    {.leaders = "sun/security/ec/ECOperations* ",
     .base = "sun/security/util/CurveDB",
     .test = "curvesHaveNoAssertions",
     .covered = "java/lang/ClassLoader.classAssertionStatus "},
    {0},
};

const char jdk_file_openers[] = "java/io/FileInputStream.open0 java/io/UnixFileSystem.getBooleanAttributes0 ";

const char jdk_preset_members[] =
    "java/lang/System.props jdk/internal/util/StaticProperty.JAVA_HOME java/io/FileInputStream.* "
    "java/io/FileDescriptor.close0 ";

const char jdk_forgotten_classes[] = "jdk/internal/util/StaticProperty jdk/internal/misc/PreviewFeatures ";
