/* hotspot.c: the flags that HotSpot 17, 21 or 25 has and cjvm lacks, so that they can be told from
 * misspelt ones.
 *
 * Each word is followed by a space. One that ends in "=" takes a value, and any other takes a sign. */
#include "option_table.h"

#include <fnmatch.h>

/* These would have printed, written or stopped something, so the user is told that they do not. */
static const char productive[] =
    "AOTCacheOutput= AbortVMOnAOTCodeFailure AbortVMOnCompilationFailure AbortVMOnException= "
    "AbortVMOnExceptionMessage= AbortVMOnSafepointTimeout AbortVMOnSafepointTimeoutDelay= "
    "AbortVMOnVMOperationTimeout AbortVMOnVMOperationTimeoutDelay= ArchiveClassesAtExit= "
    "CIPrintCompileQueue CIPrintCompilerName CITime DTraceAllocProbes DTraceMethodProbes "
    "DTraceMonitorProbes DiagnoseSyncOnValueBasedClasses= DumpLoadedClassList= DumpPerfMapAtExit "
    "DumpSharedSpaces ExtendedDTraceProbes HeapDumpAfterFullGC HeapDumpBeforeFullGC "
    "LogClassLoadingCauseFor= LogCompilation LogTouchedMethods LogVMOutput ManagementServer PauseAtExit "
    "PauseAtStartup PauseAtStartupFile= PerfDataSaveFile= PerfDataSaveToFile PrintAdapterHandlers "
    "PrintAssembly PrintBiasedLockingStatistics PrintBootstrap PrintCodeCache PrintCodeCacheOnCompilation "
    "PrintCodeHeapAnalytics PrintCompilation PrintCompilation2 PrintCompilerMemoryStatisticsAtExit "
    "PrintExtendedThreadInfo PrintFlagsRanges PrintHeapAtSIGBREAK PrintInlining PrintInterpreter "
    "PrintIntrinsics PrintMemoryMapAtExit PrintMetaspaceStatisticsAtExit PrintMethodData "
    "PrintMethodFlushingStatistics PrintMethodHandleStubs PrintNMTStatistics PrintNMethods "
    "PrintNativeNMethods PrintOptoAssembly PrintPreciseBiasedLockingStatistics "
    "PrintPreciseRTMLockingStatistics PrintSharedArchiveAndExit PrintSharedDictionary "
    "PrintSignatureHandlers PrintStringTableStatistics PrintStubCode PrintTieredEvents "
    "PrintTouchedMethodsAtExit PrintVMInfoAtExit SelfDestructTimer= ShowCarrierFrames ShowMessageBoxOnError "
    "TraceCompilerThreads TraceDeoptimization TraceJVMTI= TraceSpilling TraceTypeProfile WhiteBoxAPI ";

/* Whole families of flags that tune parts which cjvm does not have, as shell patterns. */
static const char families[] =
    "G1* Z[A-Z]* Shenandoah* Epsilon* Tier* C1* Opto* JVMCI* AOT* RTM* UseRTM* BiasedLocking* "
    "StringDeduplication* TypeProfile* PerMethod* PerBytecode* AllocatePrefetch* JavaPriority* "
    "AdaptiveSize* UseAdaptive* NUMA* Loop* SuperWord* UseAES* UseSHA* UseXmm* Use*Intrinsic Use*Intrinsics "
    "Inline* IncrementalInline* Stress* Verify* Replay* WorkStealing* Special* CompilerDirectives* ";

/* The rest change only how HotSpot goes about its work. */
static const char inert[] =
    "AVX3Threshold= AdaptiveTimeWeight= AdjustStackSizeForTLS AggressiveHeap AggressiveUnboxing AliasLevel= "
    "AlignVector AllocateHeapAt= AllocateInstancePrefetchLines= AllowArchivingWithJavaAgent "
    "AllowParallelDefineClass AllowRedefinitionToAddDeleteMethods AllowUserSignalHandlers "
    "AllowVectorizeOnDemand AlwaysActAsServerClassMachine AlwaysAtomicAccesses AlwaysCompileLoopMethods "
    "AlwaysLockClassLoader AlwaysPreTouch AlwaysPreTouchStacks AlwaysRecordEvolDependencies "
    "AlwaysRestoreFPU AlwaysSafeConstructors AlwaysTenure ArchiveRelocationMode= ArrayAllocatorMallocLimit= "
    "ArrayCopyLoadStoreMaxElem= ArrayOperationPartialInlineSize= AsyncDeflationInterval= "
    "AsyncLogBufferSize= AutoCreateSharedArchive AutoVectorizationOverrideProfitability= "
    "AvgMonitorsPerThreadEstimate= AvoidUnalignedAccesses BCEATraceLevel= BackgroundCompilation "
    "BaseFootPrintEstimate= BlockLayoutByFrequency BlockLayoutMinDiamondPercentage= BlockLayoutRotateLoops "
    "BlockZeroingLowLimit= BootstrapJVMCI BytecodeVerificationLocal BytecodeVerificationRemote "
    "CICompilerCount= CICompilerCountPerCPU CaptureBailoutInformation CheckIntrinsics CheckJNICalls "
    "ClassUnloading ClassUnloadingWithConcurrentMark ClipInlining CodeCacheExpansionSize= "
    "CodeCacheMinBlockLength= CodeCacheSegmentSize= CodeEntryAlignment= CompilationMode= CompileCommand= "
    "CompileCommandFile= CompileOnly= CompileThreshold= CompileThresholdScaling= CompilerThreadPriority= "
    "CompilerThreadStackSize= CompressedClassSpaceSize= ConcGCThreads= ConditionalMoveLimit= "
    "ContendedPaddingWidth= ControlIntrinsic= CreateCoredumpOnCrash CreateMinidumpOnCrash "
    "CriticalJNINatives DebugInlinedCalls DebugNonSafepoints DeferInitialCardMark "
    "DelayCompilerStubsGeneration DeoptimizeNMethodBarriersALot DeoptimizeOnAllocationException "
    "DisableIntrinsic= DisablePrimordialThreadGuardPages DisplayVMOutput DisplayVMOutputToStderr "
    "DisplayVMOutputToStdout DoEscapeAnalysis DoJVMTIVirtualThreadTransitions DoReserveCopyInSuperWord "
    "DominatorSearchLimit= DontCompileHugeMethods DontYieldALot DumpPrivateMappingsInCore "
    "DumpReplayDataOnError DumpSharedMappingsInCore DuplicateBackedge DynamicDumpSharedSpaces "
    "DynamicallyResizeSystemDictionaries EagerJVMCI EagerXrunInit EliminateAllocationArraySizeLimit= "
    "EliminateAllocationFieldsLimit= EliminateAllocations EliminateAutoBox EliminateLocks "
    "EliminateNestedLocks EnableContended EnableJVMCIProduct "
    "EnableThreadSMRStatistics EnableVectorAggressiveReboxing EnableVectorReboxing EnableVectorSupport "
    "EnableX86ECoreOpts ErgoHeapSizeLimit= ErrorFile= ErrorFileToStderr ErrorFileToStdout "
    "ErrorLogPrintCodeLimit= ErrorLogSecondaryErrorDetails ErrorLogTimeout= EscapeAnalysisTimeout= "
    "EstimateArgEscape ExecutingUnitTests ExpandSubTypeCheckAtParseTime ExplicitGCInvokesConcurrent "
    "ExtensiveErrorReports ExtraSharedClassListFile= FilterSpuriousWakeups FoldStableValues "
    "ForceTimeHighResolution ForceUnreachable FreqInlineSize= FullGCHeapDumpLimit= GCCardSizeInBytes= "
    "GCDrainStackTargetSize= GCHeapFreeLimit= GCLockerEdenExpansionPercent= GCLockerRetryAllocationCount= "
    "GCParallelVerificationEnabled GCPauseIntervalMillis= GCTimeLimit= GCTimeRatio= "
    "GuaranteedAsyncDeflationInterval= GuaranteedSafepointInterval= HandshakeALot HandshakeTimeout= "
    "HeapBaseMinAddress= HeapFirstMaximumCompactionCount= HeapMaximumCompactionInterval= HeapSearchSteps= "
    "HeapSizePerGCThread= HotMethodDetectionLimit= IdealizeClearArrayNode IgnoreEmptyClassPaths "
    "ImplicitNullChecks IncreaseFirstTierCompileThresholdAt= InitArrayShortSize= InitialCodeCacheSize= "
    "InitialRAMPercentage= InitialSurvivorRatio= InitialTenuringThreshold= InitiatingHeapOccupancyPercent= "
    "InjectGCWorkerCreationFailure IntelJccErratumMitigation InteriorEntryAlignment= "
    "InterpreterProfilePercentage= JavaMonitorsInStackTrace LargePageHeapSizeThreshold= "
    "LargePageSizeInBytes= LibJVMCICompilerThreadHidden LightweightFastLockingSpins= "
    "LiveNodeCountInliningCutoff= LoadExecStackDllInVMThread LockingMode= LogEvents LogEventsBufferEntries= "
    "LogFile= MallocLimit= MallocMaxTestWords= MarkStackSize= MarkStackSizeMax= "
    "MarkSweepAlwaysCompactCount= MarkSweepDeadRatio= MaxBCEAEstimateLevel= MaxBCEAEstimateSize= MaxFDLimit "
    "MaxGCMinorPauseMillis= MaxGCPauseMillis= MaxHeapFreeRatio= MaxInlineLevel= MaxInlineSize= "
    "MaxJNILocalCapacity= MaxJumpTableSize= MaxJumpTableSparseness= MaxLabelRootDepth= MaxLoopPad= "
    "MaxMetaspaceExpansion= MaxMetaspaceFreeRatio= MaxNodeLimit= MaxRecursiveInlineLevel= MaxTrivialSize= "
    "MaxVectorSize= MergeStores MetaspaceGuardAllocations MetaspaceHandleDeallocations "
    "MetaspaceReclaimPolicy= MethodFlushing MinHeapDeltaBytes= MinHeapFreeRatio= MinHeapSize= "
    "MinInlineFrequencyRatio= MinInliningThreshold= MinJumpTableSize= MinMetaspaceExpansion= "
    "MinMetaspaceFreeRatio= MinPassesBeforeFlush= MinSurvivorRatio= MinTLABSize= MonitorDeflationMax= "
    "MonitorUnlinkBatch= MonitorUsedDeflationThreshold= MultiArrayExpandLimit= NativeMemoryTracking= "
    "NearCpool NeverActAsServerClassMachine NeverTenure NewSizeThreadIncrease= NmethodSweepActivity= "
    "NoAsyncDeflationProgressMax= NodeLimitFudgeFactor= NonNMethodCodeHeapSize= NonProfiledCodeHeapSize= "
    "NumberOfLoopInstrToAlign= ObjectCountCutOffPercent= OldPLABSize= OldSize= OmitStackTraceInFastThrow "
    "OnSpinWaitInst= OnSpinWaitInstCount= OnStackReplacePercentage= OptimizeExpensiveOps OptimizeFill "
    "OptimizePtrCompare OptimizeStringConcat OptimizeUnstableIf PLABWeight= PSChunkLargeArrays "
    "ParGCArrayScanChunk= ParallelGCBufferWastePct= ParallelGCThreads= ParallelOldDeadWoodLimiterMean= "
    "ParallelOldDeadWoodLimiterStdDev= ParallelRefProcBalancingEnabled ParallelRefProcEnabled "
    "PartialPeelAtUnsignedTests PartialPeelLoop PartialPeelNewPhiDelta= PausePadding= "
    "PerfAllowAtExitRegistration PerfBypassFileSystemCheck PerfDataMemorySize= PerfDataSamplingInterval= "
    "PerfMaxStringConstLength= PostLoopMultiversioning PreTouchParallelChunkSize= "
    "PreferContainerQuotaForCPUCount PreferInterpreterNativeStubs PrefetchCopyIntervalInBytes= "
    "PrefetchFieldsAhead= PrefetchScanIntervalInBytes= PreserveAllAnnotations PreserveFramePointer "
    "PrintAssemblyOptions= PrintGCDateStamps PrintGCTimeStamps ProcessDistributionStride= "
    "ProfileDynamicTypes ProfileExceptionHandlers ProfileInterpreter ProfileMaturityPercentage= "
    "ProfiledCodeHeapSize= PromotedPadding= QueuedAllocationWarningCount= RangeCheckElimination "
    "ReassociateInvariants RecordDynamicDumpInfo ReduceAllocationMerges ReduceBulkZeroing "
    "ReduceFieldZeroing ReduceInitialCardMarks ReduceNumberOfCompilerThreads RefDiscoveryPolicy= "
    "ReferencesPerThread= RegisterFinalizersAtInit RelaxAccessControlCheck RepeatCompilation= "
    "RequireSharedSpaces ReservedCodeCacheSize= ResizePLAB ResizeTLAB RestoreMXCSROnJNICalls "
    "RestrictContended RestrictReservedStack RewriteBytecodes RewriteFrequentPairs SafepointALot "
    "SafepointTimeout SafepointTimeoutDelay= ScavengeBeforeFullGC ScavengeRootsInCode= SegmentedCodeCache "
    "SerializeVMOutput ServiceThreadCleanupInterval= SharedArchiveConfigFile= SharedArchiveFile= "
    "SharedBaseAddress= SharedClassListFile= SharedSymbolTableBucketSize= ShowRegistersOnAssert "
    "ShrinkHeapInSteps SkipTier2IfPossible SoftMaxHeapSize= SoftRefLRUPolicyMSPerMB= "
    "SoftwarePrefetchHintDistance= SpecTrapLimitExtraEntries= SplitIfBlocks StackRedPages= "
    "StackReservedPages= StackShadowPages= StackYellowPages= StartAggressiveSweepingAt= StringTableSize= "
    "SuppressFatalErrorMessage SurvivorPadding= SweeperThreshold= SymbolTableSize= THPStackMitigation "
    "TLABAllocationWeight= TLABRefillWasteFraction= TLABSize= TLABStats TLABWasteIncrement= "
    "TLABWasteTargetPercent= TargetPLABWastePct= TargetSurvivorRatio= TenuredGenerationSizeIncrement= "
    "TenuredGenerationSizeSupplement= TenuredGenerationSizeSupplementDecay= ThreadPriorityPolicy= "
    "ThreadPriorityVerbose ThresholdTolerance= TimeLinearScan TimerSlack= TrackedInitializationLimit= "
    "TrapBasedNullChecks TrapBasedRangeChecks TrimNativeHeapInterval= TrustFinalNonStaticFields "
    "UnguardOnExecutionViolation= UnlockDiagnosticVMOptions UnlockExperimentalVMOptions UseAPX UseAVX= "
    "UseAddressNop UseBMI1Instructions UseBMI2Instructions UseBiasedLocking UseBimorphicInlining "
    "UseBlockZeroing UseBootstrapCallInfo= UseBranchProtection= UseCLMUL UseCMoveUnconditionally UseCRC32 "
    "UseCodeAging UseCodeCacheFlushing UseConcMarkSweepGC UseCondCardMark UseContainerCpuShares "
    "UseCountLeadingZerosInstruction UseCountTrailingZerosInstruction UseCountedLoopSafepoints "
    "UseCounterDecay UseCpuAllocPath UseCriticalCompilerThreadPriority UseCriticalJavaThreadPriority "
    "UseDivMod UseDynamicNumberOfCompilerThreads UseDynamicNumberOfGCThreads UseEmptySlotsInSupers UseFMA "
    "UseFPUForSpilling UseFastJNIAccessors UseFastStosb UseFastUnorderedTimeStamps UseGraalJIT "
    "UseHeavyMonitors UseHugeTLBFS UseIncDec UseInlineCaches UseInlineDepthForSpeculativeTypes "
    "UseJVMCINativeLibrary UseJumpTables UseKNLSetting UseLSE UseLargePages "
    "UseLargePagesIndividualAllocation UseLinuxPosixThreadCPUClocks UseLoopCounter "
    "UseLoopInvariantCodeMotion UseLoopPredicate UseMadvPopulateWrite UseMaximumCompactionOnSystemGC "
    "UseNUMA UseNUMAInterleaving UseNeon UseNewCode UseNewCode2 UseNewCode3 UseNewLongLShift "
    "UseNotificationThread UseObjectMonitorTable UseOnStackReplacement UseOnlyInlinedBimorphic UseOprofile "
    "UseOptoBiasInlining UsePSAdaptiveSurvivorSizePolicy UseParNewGC UseParallelOldGC "
    "UsePopCountInstruction UseProfiledLoopPredicate UseSHM UseSIMDForArrayEquals UseSIMDForMemoryOps "
    "UseSSE= UseSVE= UseSecondarySupersCache UseSecondarySupersTable UseSharedSpaces UseSignalChaining "
    "UseStoreImmI16 UseStoreStoreForCtor UseSubwordForMaxVector UseSuperWord UseSwitchProfiling "
    "UseSystemMemoryBarrier UseThreadPriorities UseThreadsLockThrottleLock UseTransparentHugePages "
    "UseTypeProfile UseTypeSpeculation UseUnalignedAccesses UseUnalignedLoadStores UseVectorCmov "
    "UseVectorMacroLogic UseVectorStubs UseVtableBasedCHA UseXMMForArrayCopy UseXMMForObjInit "
    "UserThreadWaitAttemptsAtExit= VMContinuations VMThreadPriority= VMThreadStackSize= "
    "ValueMapInitialSize= ValueMapMaxLoopSize= ValueSearchLimit= X86ICacheSync= "
    "YoungGenerationSizeIncrement= YoungGenerationSizeSupplement= YoungGenerationSizeSupplementDecay= "
    "YoungPLABSize= ZeroTLAB hashCode= ";

enum { WORD_LIMIT = 80 };

/* Copies the word at *list, and steps over it. False at the list's end. */
static bool take_word(const char **list, char word[WORD_LIMIT])
{
    size_t length = strcspn(*list, " ");
    assert(length < WORD_LIMIT);
    *(char *)mempcpy(word, *list, length) = '\0';
    *list += length + (length > 0);
    return length > 0;
}

static bool is_listed(const char *list, const char *name)
{
    for (char pattern[WORD_LIMIT]; take_word(&list, pattern);)
        if (*pattern == *name && fnmatch(pattern, name, 0) == 0)
            return true;
    return false;
}

HotSpotFlag hotspot_flag_find(const char *setting)
{
    bool is_switch = *setting == '+' || *setting == '-';
    const char *name = setting + is_switch;
    int length = (int)strcspn(name, "=");
    if (is_switch == (name[length] == '='))
        return HOTSPOT_UNKNOWN;
    AUTO_FREE char *word = checked_format("%.*s", length + !is_switch, name);
    if (is_listed(productive, word))
        return *setting == '-' ? HOTSPOT_INERT : HOTSPOT_PRODUCTIVE;
    if (is_listed(inert, word))
        return HOTSPOT_INERT;
    word[length] = '\0';
    return is_listed(families, word) ? HOTSPOT_INERT : HOTSPOT_UNKNOWN;
}

void hotspot_flags_spell(Buffer *out)
{
    const char *lists[] = {productive, inert};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (char word[WORD_LIMIT]; take_word(&lists[i], word);)
            buffer_printf(out, text_ends_with(word, "=") ? ", -XX:%s<value>" : ", -XX:+%s", word);
}
