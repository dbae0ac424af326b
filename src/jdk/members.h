/* members.h: the private fields and methods of the class library that the VM cannot do without.
 *
 *     REQUIRED(class, first JDK, last JDK, members)
 *
 * Each member is its name, a colon, the start of its descriptor and a space. The fields that the VM adds are
 * in injection.c, and what only a stand-in uses is in its basis. scripts/check-rooms checks that each FIELD
 * is listed. */
/* clang-format off */
REQUIRED("com/sun/management/GcInfo", 17, 25,
    "<init>:(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V ")
REQUIRED("com/sun/management/internal/Flag", 17, 25,
    "<init>:(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V ")
REQUIRED("com/sun/management/internal/GarbageCollectorExtImpl", 17, 25,
    "<init>:(Ljava/lang/String;)V "
    "createGCNotification:(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V "
    "getGcInfoBuilder:()Lcom/sun/management/internal/GcInfoBuilder; ")
REQUIRED("java/io/FileDescriptor", 17, 25, "fd:I ")
REQUIRED("java/io/FileInputStream", 17, 25, "fd:L ")
REQUIRED("java/io/FileOutputStream", 17, 25, "fd:L ")
REQUIRED("java/lang/AbstractStringBuilder", 17, 25, "coder:B count:I value:[ ")
REQUIRED("java/lang/AssertionStatusDirectives", 17, 25,
    "classEnabled:[ classes:[ deflt:Z packageEnabled:[ packages:[ <init>:()V ")
REQUIRED("java/lang/Boolean", 17, 25, "value:Z ")
REQUIRED("java/lang/Byte", 17, 25, "value:B ")
REQUIRED("java/lang/Character", 17, 25, "value:C ")
REQUIRED("java/lang/Class", 17, 25, "classData:L classLoader:L classRedefinedCount:I componentType:L module:L name:L ")
REQUIRED("java/lang/Class", 25, 25, "modifiers:C primitive:Z ")
REQUIRED("java/lang/ClassFrameInfo", 25, 25, "classOrMemberName:L flags:I ")
REQUIRED("java/lang/ClassLoader", 17, 21,
    "checkPackageAccess:(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V ")
REQUIRED("java/lang/ClassLoader", 17, 25,
    "name:L nameAndId:L parallelLockMap:L parent:L unnamedModule:L addClass:(Ljava/lang/Class;)V "
    "findNative:( getNamedPackage:(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/NamedPackage; ")
REQUIRED("java/lang/Double", 17, 25, "value:D ")
REQUIRED("java/lang/Enum", 17, 25, "ordinal:I ")
REQUIRED("java/lang/Float", 17, 25, "value:F ")
REQUIRED("java/lang/Integer", 17, 25, "value:I ")
REQUIRED("java/lang/LiveStackFrameInfo", 17, 25, "monitors:[ ")
REQUIRED("java/lang/Long", 17, 25, "value:J ")
REQUIRED("java/lang/Module", 17, 25, "loader:L name:L ")
REQUIRED("java/lang/Short", 17, 25, "value:S ")
REQUIRED("java/lang/Shutdown", 17, 25, "shutdown:()V ")
REQUIRED("java/lang/StackFrameInfo", 17, 21, "memberName:L ")
REQUIRED("java/lang/StackFrameInfo", 17, 25, "bci:I ")
REQUIRED("java/lang/StackFrameInfo", 25, 25, "name:L type:L ")
REQUIRED("java/lang/StackStreamFactory$AbstractStackWalker", 17, 25, "doStackWalk:(JIIII)Ljava/lang/Object; ")
REQUIRED("java/lang/StackTraceElement", 17, 25,
    "classLoaderName:L declaringClass:L declaringClassObject:L fileName:L lineNumber:I methodName:L "
    "moduleName:L moduleVersion:L computeFormat:()V ")
REQUIRED("java/lang/String", 17, 25, "coder:B value:[ ")
REQUIRED("java/lang/System", 17, 21, "security:L ")
REQUIRED("java/lang/System", 17, 25,
    "err:L in:L out:L initPhase1:()V initPhase2:(ZZ)I initPhase3:()V "
    "logInitException:(ZZLjava/lang/String;Ljava/lang/Throwable;)V ")
REQUIRED("java/lang/Thread", 17, 17, "daemon:Z group:L priority:I stackSize:J threadStatus:I ")
REQUIRED("java/lang/Thread", 17, 21, "inheritedAccessControlContext:L ")
REQUIRED("java/lang/Thread", 17, 25,
    "contextClassLoader:L eetop:J interrupted:Z name:L parkBlocker:L tid:J dispatchUncaughtException:(Ljava/lang/Throwable;)V "
    "exit:()V ")
REQUIRED("java/lang/Thread", 21, 25, "cont:L holder:L scopedValueBindings:L ")
REQUIRED("java/lang/Thread$Constants", 21, 25, "VTHREAD_GROUP:L ")
REQUIRED("java/lang/Thread$FieldHolder", 21, 25, "daemon:Z group:L priority:I stackSize:J threadStatus:I ")
REQUIRED("java/lang/ThreadGroup", 17, 17, "add:(Ljava/lang/Thread;)V remove:(Ljava/lang/Thread;)V ")
REQUIRED("java/lang/ThreadGroup", 17, 25, "daemon:Z groups:[ maxPriority:I name:L parent:L <init>:()V ")
REQUIRED("java/lang/ThreadGroup", 21, 25, "weaks:[ ")
REQUIRED("java/lang/Throwable", 17, 25, "backtrace:L cause:L depth:I detailMessage:L stackTrace:[ ")
REQUIRED("java/lang/VersionProps", 17, 25, "print:(Z)V ")
REQUIRED("java/lang/VirtualThread", 21, 25, "SUSPENDED:I carrierThread:L cont:L state:I ")
REQUIRED("java/lang/VirtualThread", 25, 25,
    "BLOCKED:I BLOCKING:I TIMED_WAIT:I TIMED_WAITING:I WAIT:I WAITING:I blockPermit:Z next:L notified:Z "
    "onWaitingList:Z timeout:J ")
REQUIRED("java/lang/invoke/CallSite", 17, 25, "target:L ")
REQUIRED("java/lang/invoke/LambdaForm", 17, 25, "vmentry:L ")
REQUIRED("java/lang/invoke/MemberName", 17, 25, "clazz:L flags:I name:L type:L ")
REQUIRED("java/lang/invoke/MethodHandle", 17, 25, "form:L ")
REQUIRED("java/lang/invoke/MethodHandleNatives", 17, 25,
    "findMethodHandleType:(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType; "
    "linkCallSite:( linkDynamicConstant:( "
    "linkMethod:(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName; "
    "linkMethodHandleConstant:(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle; ")
REQUIRED("java/lang/invoke/MethodType", 17, 25, "ptypes:[ rtype:L ")
REQUIRED("java/lang/management/ThreadInfo", 17, 25,
    "<init>:(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V ")
REQUIRED("java/lang/ref/Finalizer", 17, 25, "register:(Ljava/lang/Object;)V ")
REQUIRED("java/lang/ref/Reference", 17, 25, "discovered:L next:L referent:L processPendingReferences:()V ")
REQUIRED("java/lang/ref/SoftReference", 17, 25, "clock:J timestamp:J ")
REQUIRED("java/lang/reflect/Constructor", 17, 25,
    "annotations:[ clazz:L exceptionTypes:[ modifiers:I parameterAnnotations:[ parameterTypes:[ "
    "signature:L slot:I ")
REQUIRED("java/lang/reflect/Field", 17, 25,
    "annotations:[ clazz:L modifiers:I name:L signature:L slot:I trustedFinal:Z type:L ")
REQUIRED("java/lang/reflect/InvocationTargetException", 17, 25, "target:L ")
REQUIRED("java/lang/reflect/Method", 17, 25,
    "annotationDefault:[ annotations:[ clazz:L exceptionTypes:[ modifiers:I name:L parameterAnnotations:[ "
    "parameterTypes:[ returnType:L signature:L slot:I ")
REQUIRED("java/lang/reflect/Parameter", 17, 25, "executable:L index:I modifiers:I name:L ")
REQUIRED("java/lang/reflect/RecordComponent", 17, 25,
    "accessor:L annotations:[ clazz:L name:L signature:L type:L typeAnnotations:[ ")
REQUIRED("java/nio/Buffer", 17, 25, "address:J capacity:I ")
REQUIRED("java/nio/DirectByteBuffer", 17, 17, "<init>:(JI)V ")
REQUIRED("java/nio/DirectByteBuffer", 17, 25, "cleaner:L ")
REQUIRED("java/nio/DirectByteBuffer", 21, 25, "<init>:(JJ)V ")
REQUIRED("java/security/AccessControlContext", 17, 21,
    "context:[ isAuthorized:Z isPrivileged:Z privilegedContext:L ")
REQUIRED("java/security/SecureClassLoader", 17, 25, "getProtectionDomain:(Ljava/security/CodeSource;)L ")
REQUIRED("java/util/concurrent/atomic/AtomicLong", 17, 25, "value:J ")
REQUIRED("java/util/concurrent/locks/AbstractOwnableSynchronizer", 17, 25, "exclusiveOwnerThread:L ")
REQUIRED("jdk/internal/agent/Agent", 17, 25, "startAgent:()V ")
REQUIRED("jdk/internal/foreign/AbstractMemorySegmentImpl", 21, 25, "length:J ")
REQUIRED("jdk/internal/foreign/HeapMemorySegmentImpl", 21, 25, "base:L offset:J ")
REQUIRED("jdk/internal/foreign/NativeMemorySegmentImpl", 21, 25, "min:J ")
REQUIRED("jdk/internal/foreign/abi/fallback/LibFallback", 21, 25,
    "doUpcall:(JJLjava/lang/invoke/MethodHandle;)V voidType:()Ljava/lang/foreign/MemorySegment; ")
REQUIRED("jdk/internal/loader/BuiltinClassLoader", 17, 25, "findLoadedModule:(Ljava/lang/String;)L ")
REQUIRED("jdk/internal/loader/BuiltinClassLoader$LoadedModule", 17, 25, "codeSourceURL:()Ljava/net/URL; ")
REQUIRED("jdk/internal/loader/ClassLoaders", 17, 25, "appClassLoader:()Ljava/lang/ClassLoader; ")
REQUIRED("jdk/internal/loader/NativeLibraries", 17, 25, "getFromClass:()Ljava/lang/Class; ")
REQUIRED("jdk/internal/misc/Signal", 17, 25, "dispatch:(I)V ")
REQUIRED("jdk/internal/misc/UnsafeConstants", 17, 25,
    "ADDRESS_SIZE0:I BIG_ENDIAN:Z PAGE_SIZE:I UNALIGNED_ACCESS:Z ")
REQUIRED("jdk/internal/module/Modules", 17, 25,
    "loadModule:(Ljava/lang/String;)Ljava/lang/Module; transformedByAgent:(Ljava/lang/Module;)V ")
REQUIRED("jdk/internal/reflect/ConstantPool", 17, 25, "constantPoolOop:L ")
REQUIRED("jdk/internal/vm/Continuation", 21, 25, "tail:L enter:( ")
REQUIRED("jdk/internal/vm/StackChunk", 21, 25, "parent:L size:I sp:I ")
REQUIRED("jdk/internal/vm/ThreadSnapshot", 25, 25,
    "blockerObject:L blockerTypeOrdinal:I carrierThread:L locks:[ name:L stackTrace:[ threadStatus:I ")
REQUIRED("jdk/internal/vm/ThreadSnapshot$ThreadLock", 25, 25, "depth:I obj:L ")
REQUIRED("sun/instrument/InstrumentationImpl", 17, 17, "<init>:(JZZ)V ")
REQUIRED("sun/instrument/InstrumentationImpl", 17, 25,
    "transform:(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B ")
REQUIRED("sun/instrument/InstrumentationImpl", 21, 25, "<init>:(JZZZ)V ")
REQUIRED("sun/launcher/LauncherHelper", 17, 25,
    "checkAndLoadMain:(ZILjava/lang/String;)Ljava/lang/Class; describeModule:(Ljava/lang/String;)V "
    "listModules:()V showSettings:(ZLjava/lang/String;JJJ)V ")
REQUIRED("sun/management/GarbageCollectorImpl", 17, 25, "<init>:(Ljava/lang/String;)V ")
REQUIRED("sun/management/ManagementFactoryHelper", 17, 25,
    "createMemoryPool:(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean; ")
REQUIRED("sun/management/MemoryManagerImpl", 17, 25, "name:L <init>:(Ljava/lang/String;)V ")
REQUIRED("sun/management/MemoryPoolImpl", 17, 25, "gcSensor:L usageSensor:L ")
REQUIRED("sun/management/Sensor", 17, 25, "clear:()V trigger:(ILjava/lang/management/MemoryUsage;)V ")
