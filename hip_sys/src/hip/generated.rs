pub type hipDeviceArch_t = u32;

#[derive(PartialEq, Eq, Copy, Clone, Debug, Hash)]
#[repr(C, align(8))]
pub struct __BindgenOpaqueArray8<T>(pub T);
impl<T: Copy + Default, const N: usize> Default for __BindgenOpaqueArray8<[T; N]> {
    fn default() -> Self {
        Self([<T as Default>::default(); N])
    }
}
pub const HIP_TRSA_OVERRIDE_FORMAT: u32 = 1;
pub const HIP_TRSF_READ_AS_INTEGER: u32 = 1;
pub const HIP_TRSF_NORMALIZED_COORDINATES: u32 = 2;
pub const HIP_TRSF_SRGB: u32 = 16;
pub const hipIpcMemLazyEnablePeerAccess: u32 = 1;
pub const hipStreamNonBlocking: u32 = 1;
pub const hipEventDefault: u32 = 0;
pub const hipEventDisableTiming: u32 = 2;
pub const hipHostMallocPortable: u32 = 1;
pub const hipHostMallocMapped: u32 = 2;
pub const hipHostMallocNumaUser: u32 = 536870912;
pub const hipHostMallocCoherent: u32 = 1073741824;
pub const hipMemAttachGlobal: u32 = 1;
pub const hipHostRegisterPortable: u32 = 1;
pub const hipHostRegisterMapped: u32 = 2;
pub const hipArrayLayered: u32 = 1;
pub const hipArraySurfaceLoadStore: u32 = 2;
pub const hipArrayCubemap: u32 = 4;
pub const hipArrayTextureGather: u32 = 8;
pub const hipStreamWaitValueGte: u32 = 0;
pub const hipStreamWaitValueEq: u32 = 1;
pub const hipStreamWaitValueAnd: u32 = 2;
pub const hipStreamWaitValueNor: u32 = 3;
#[repr(C)]
#[derive(Debug, Default, Copy, Clone, PartialEq, Eq)]
pub struct hipUUID_t {
    pub bytes: [::core::ffi::c_char; 16usize],
}
pub type hipUUID = hipUUID_t;
#[repr(C)]
pub struct hipDeviceProp_tR0600 {
    pub name: [::core::ffi::c_char; 256usize],
    pub uuid: hipUUID,
    pub luid: [::core::ffi::c_char; 8usize],
    pub luidDeviceNodeMask: ::core::ffi::c_uint,
    pub totalGlobalMem: usize,
    pub sharedMemPerBlock: usize,
    pub regsPerBlock: ::core::ffi::c_int,
    pub warpSize: ::core::ffi::c_int,
    pub memPitch: usize,
    pub maxThreadsPerBlock: ::core::ffi::c_int,
    pub maxThreadsDim: [::core::ffi::c_int; 3usize],
    pub maxGridSize: [::core::ffi::c_int; 3usize],
    pub clockRate: ::core::ffi::c_int,
    pub totalConstMem: usize,
    pub major: ::core::ffi::c_int,
    pub minor: ::core::ffi::c_int,
    pub textureAlignment: usize,
    pub texturePitchAlignment: usize,
    pub deviceOverlap: ::core::ffi::c_int,
    pub multiProcessorCount: ::core::ffi::c_int,
    pub kernelExecTimeoutEnabled: ::core::ffi::c_int,
    pub integrated: ::core::ffi::c_int,
    pub canMapHostMemory: ::core::ffi::c_int,
    pub computeMode: ::core::ffi::c_int,
    pub maxTexture1D: ::core::ffi::c_int,
    pub maxTexture1DMipmap: ::core::ffi::c_int,
    pub maxTexture1DLinear: ::core::ffi::c_int,
    pub maxTexture2D: [::core::ffi::c_int; 2usize],
    pub maxTexture2DMipmap: [::core::ffi::c_int; 2usize],
    pub maxTexture2DLinear: [::core::ffi::c_int; 3usize],
    pub maxTexture2DGather: [::core::ffi::c_int; 2usize],
    pub maxTexture3D: [::core::ffi::c_int; 3usize],
    pub maxTexture3DAlt: [::core::ffi::c_int; 3usize],
    pub maxTextureCubemap: ::core::ffi::c_int,
    pub maxTexture1DLayered: [::core::ffi::c_int; 2usize],
    pub maxTexture2DLayered: [::core::ffi::c_int; 3usize],
    pub maxTextureCubemapLayered: [::core::ffi::c_int; 2usize],
    pub maxSurface1D: ::core::ffi::c_int,
    pub maxSurface2D: [::core::ffi::c_int; 2usize],
    pub maxSurface3D: [::core::ffi::c_int; 3usize],
    pub maxSurface1DLayered: [::core::ffi::c_int; 2usize],
    pub maxSurface2DLayered: [::core::ffi::c_int; 3usize],
    pub maxSurfaceCubemap: ::core::ffi::c_int,
    pub maxSurfaceCubemapLayered: [::core::ffi::c_int; 2usize],
    pub surfaceAlignment: usize,
    pub concurrentKernels: ::core::ffi::c_int,
    pub ECCEnabled: ::core::ffi::c_int,
    pub pciBusID: ::core::ffi::c_int,
    pub pciDeviceID: ::core::ffi::c_int,
    pub pciDomainID: ::core::ffi::c_int,
    pub tccDriver: ::core::ffi::c_int,
    pub asyncEngineCount: ::core::ffi::c_int,
    pub unifiedAddressing: ::core::ffi::c_int,
    pub memoryClockRate: ::core::ffi::c_int,
    pub memoryBusWidth: ::core::ffi::c_int,
    pub l2CacheSize: ::core::ffi::c_int,
    pub persistingL2CacheMaxSize: ::core::ffi::c_int,
    pub maxThreadsPerMultiProcessor: ::core::ffi::c_int,
    pub streamPrioritiesSupported: ::core::ffi::c_int,
    pub globalL1CacheSupported: ::core::ffi::c_int,
    pub localL1CacheSupported: ::core::ffi::c_int,
    pub sharedMemPerMultiprocessor: usize,
    pub regsPerMultiprocessor: ::core::ffi::c_int,
    pub managedMemory: ::core::ffi::c_int,
    pub isMultiGpuBoard: ::core::ffi::c_int,
    pub multiGpuBoardGroupID: ::core::ffi::c_int,
    pub hostNativeAtomicSupported: ::core::ffi::c_int,
    pub singleToDoublePrecisionPerfRatio: ::core::ffi::c_int,
    pub pageableMemoryAccess: ::core::ffi::c_int,
    pub concurrentManagedAccess: ::core::ffi::c_int,
    pub computePreemptionSupported: ::core::ffi::c_int,
    pub canUseHostPointerForRegisteredMem: ::core::ffi::c_int,
    pub cooperativeLaunch: ::core::ffi::c_int,
    pub cooperativeMultiDeviceLaunch: ::core::ffi::c_int,
    pub sharedMemPerBlockOptin: usize,
    pub pageableMemoryAccessUsesHostPageTables: ::core::ffi::c_int,
    pub directManagedMemAccessFromHost: ::core::ffi::c_int,
    pub maxBlocksPerMultiProcessor: ::core::ffi::c_int,
    pub accessPolicyMaxWindowSize: ::core::ffi::c_int,
    pub reservedSharedMemPerBlock: usize,
    pub hostRegisterSupported: ::core::ffi::c_int,
    pub sparseHipArraySupported: ::core::ffi::c_int,
    pub hostRegisterReadOnlySupported: ::core::ffi::c_int,
    pub timelineSemaphoreInteropSupported: ::core::ffi::c_int,
    pub memoryPoolsSupported: ::core::ffi::c_int,
    pub gpuDirectRDMASupported: ::core::ffi::c_int,
    pub gpuDirectRDMAFlushWritesOptions: ::core::ffi::c_uint,
    pub gpuDirectRDMAWritesOrdering: ::core::ffi::c_int,
    pub memoryPoolSupportedHandleTypes: ::core::ffi::c_uint,
    pub deferredMappingHipArraySupported: ::core::ffi::c_int,
    pub ipcEventSupported: ::core::ffi::c_int,
    pub clusterLaunch: ::core::ffi::c_int,
    pub unifiedFunctionPointers: ::core::ffi::c_int,
    pub reserved: [::core::ffi::c_int; 63usize],
    pub hipReserved: [::core::ffi::c_int; 32usize],
    pub gcnArchName: [::core::ffi::c_char; 256usize],
    pub maxSharedMemoryPerMultiProcessor: usize,
    pub clockInstructionRate: ::core::ffi::c_int,
    pub arch: hipDeviceArch_t,
    pub hdpMemFlushCntl: *mut ::core::ffi::c_uint,
    pub hdpRegFlushCntl: *mut ::core::ffi::c_uint,
    pub cooperativeMultiDeviceUnmatchedFunc: ::core::ffi::c_int,
    pub cooperativeMultiDeviceUnmatchedGridDim: ::core::ffi::c_int,
    pub cooperativeMultiDeviceUnmatchedBlockDim: ::core::ffi::c_int,
    pub cooperativeMultiDeviceUnmatchedSharedMem: ::core::ffi::c_int,
    pub isLargeBar: ::core::ffi::c_int,
    pub asicRevision: ::core::ffi::c_int,
}
impl Default for hipDeviceProp_tR0600 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
impl hipMemoryType {
    pub const hipMemoryTypeUnregistered: hipMemoryType = hipMemoryType(0);
    pub const hipMemoryTypeHost: hipMemoryType = hipMemoryType(1);
    pub const hipMemoryTypeDevice: hipMemoryType = hipMemoryType(2);
    pub const hipMemoryTypeManaged: hipMemoryType = hipMemoryType(3);
    pub const hipMemoryTypeArray: hipMemoryType = hipMemoryType(10);
    pub const hipMemoryTypeUnified: hipMemoryType = hipMemoryType(11);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipMemoryType(pub ::core::ffi::c_uint);
impl hipError_t {
    pub const hipSuccess: hipError_t = hipError_t(0);
    pub const hipErrorInvalidValue: hipError_t = hipError_t(1);
    pub const hipErrorOutOfMemory: hipError_t = hipError_t(2);
    pub const hipErrorMemoryAllocation: hipError_t = hipError_t(2);
    pub const hipErrorNotInitialized: hipError_t = hipError_t(3);
    pub const hipErrorInitializationError: hipError_t = hipError_t(3);
    pub const hipErrorDeinitialized: hipError_t = hipError_t(4);
    pub const hipErrorProfilerDisabled: hipError_t = hipError_t(5);
    pub const hipErrorProfilerNotInitialized: hipError_t = hipError_t(6);
    pub const hipErrorProfilerAlreadyStarted: hipError_t = hipError_t(7);
    pub const hipErrorProfilerAlreadyStopped: hipError_t = hipError_t(8);
    pub const hipErrorInvalidConfiguration: hipError_t = hipError_t(9);
    pub const hipErrorInvalidPitchValue: hipError_t = hipError_t(12);
    pub const hipErrorInvalidSymbol: hipError_t = hipError_t(13);
    pub const hipErrorInvalidDevicePointer: hipError_t = hipError_t(17);
    pub const hipErrorInvalidMemcpyDirection: hipError_t = hipError_t(21);
    pub const hipErrorInsufficientDriver: hipError_t = hipError_t(35);
    pub const hipErrorMissingConfiguration: hipError_t = hipError_t(52);
    pub const hipErrorPriorLaunchFailure: hipError_t = hipError_t(53);
    pub const hipErrorInvalidDeviceFunction: hipError_t = hipError_t(98);
    pub const hipErrorNoDevice: hipError_t = hipError_t(100);
    pub const hipErrorInvalidDevice: hipError_t = hipError_t(101);
    pub const hipErrorInvalidImage: hipError_t = hipError_t(200);
    pub const hipErrorInvalidContext: hipError_t = hipError_t(201);
    pub const hipErrorContextAlreadyCurrent: hipError_t = hipError_t(202);
    pub const hipErrorMapFailed: hipError_t = hipError_t(205);
    pub const hipErrorMapBufferObjectFailed: hipError_t = hipError_t(205);
    pub const hipErrorUnmapFailed: hipError_t = hipError_t(206);
    pub const hipErrorArrayIsMapped: hipError_t = hipError_t(207);
    pub const hipErrorAlreadyMapped: hipError_t = hipError_t(208);
    pub const hipErrorNoBinaryForGpu: hipError_t = hipError_t(209);
    pub const hipErrorAlreadyAcquired: hipError_t = hipError_t(210);
    pub const hipErrorNotMapped: hipError_t = hipError_t(211);
    pub const hipErrorNotMappedAsArray: hipError_t = hipError_t(212);
    pub const hipErrorNotMappedAsPointer: hipError_t = hipError_t(213);
    pub const hipErrorECCNotCorrectable: hipError_t = hipError_t(214);
    pub const hipErrorUnsupportedLimit: hipError_t = hipError_t(215);
    pub const hipErrorContextAlreadyInUse: hipError_t = hipError_t(216);
    pub const hipErrorPeerAccessUnsupported: hipError_t = hipError_t(217);
    pub const hipErrorInvalidKernelFile: hipError_t = hipError_t(218);
    pub const hipErrorInvalidGraphicsContext: hipError_t = hipError_t(219);
    pub const hipErrorInvalidSource: hipError_t = hipError_t(300);
    pub const hipErrorFileNotFound: hipError_t = hipError_t(301);
    pub const hipErrorSharedObjectSymbolNotFound: hipError_t = hipError_t(302);
    pub const hipErrorSharedObjectInitFailed: hipError_t = hipError_t(303);
    pub const hipErrorOperatingSystem: hipError_t = hipError_t(304);
    pub const hipErrorInvalidHandle: hipError_t = hipError_t(400);
    pub const hipErrorInvalidResourceHandle: hipError_t = hipError_t(400);
    pub const hipErrorIllegalState: hipError_t = hipError_t(401);
    pub const hipErrorNotFound: hipError_t = hipError_t(500);
    pub const hipErrorNotReady: hipError_t = hipError_t(600);
    pub const hipErrorIllegalAddress: hipError_t = hipError_t(700);
    pub const hipErrorLaunchOutOfResources: hipError_t = hipError_t(701);
    pub const hipErrorLaunchTimeOut: hipError_t = hipError_t(702);
    pub const hipErrorPeerAccessAlreadyEnabled: hipError_t = hipError_t(704);
    pub const hipErrorPeerAccessNotEnabled: hipError_t = hipError_t(705);
    pub const hipErrorSetOnActiveProcess: hipError_t = hipError_t(708);
    pub const hipErrorContextIsDestroyed: hipError_t = hipError_t(709);
    pub const hipErrorAssert: hipError_t = hipError_t(710);
    pub const hipErrorHostMemoryAlreadyRegistered: hipError_t = hipError_t(712);
    pub const hipErrorHostMemoryNotRegistered: hipError_t = hipError_t(713);
    pub const hipErrorLaunchFailure: hipError_t = hipError_t(719);
    pub const hipErrorCooperativeLaunchTooLarge: hipError_t = hipError_t(720);
    pub const hipErrorNotSupported: hipError_t = hipError_t(801);
    pub const hipErrorStreamCaptureUnsupported: hipError_t = hipError_t(900);
    pub const hipErrorStreamCaptureInvalidated: hipError_t = hipError_t(901);
    pub const hipErrorStreamCaptureMerge: hipError_t = hipError_t(902);
    pub const hipErrorStreamCaptureUnmatched: hipError_t = hipError_t(903);
    pub const hipErrorStreamCaptureUnjoined: hipError_t = hipError_t(904);
    pub const hipErrorStreamCaptureIsolation: hipError_t = hipError_t(905);
    pub const hipErrorStreamCaptureImplicit: hipError_t = hipError_t(906);
    pub const hipErrorCapturedEvent: hipError_t = hipError_t(907);
    pub const hipErrorStreamCaptureWrongThread: hipError_t = hipError_t(908);
    pub const hipErrorGraphExecUpdateFailure: hipError_t = hipError_t(910);
    pub const hipErrorInvalidChannelDescriptor: hipError_t = hipError_t(911);
    pub const hipErrorInvalidTexture: hipError_t = hipError_t(912);
    pub const hipErrorUnknown: hipError_t = hipError_t(999);
    pub const hipErrorRuntimeMemory: hipError_t = hipError_t(1052);
    pub const hipErrorRuntimeOther: hipError_t = hipError_t(1053);
    pub const hipErrorTbd: hipError_t = hipError_t(1054);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipError_t(pub ::core::ffi::c_uint);
impl hipDeviceAttribute_t {
    pub const hipDeviceAttributeCudaCompatibleBegin: hipDeviceAttribute_t = hipDeviceAttribute_t(0);
    pub const hipDeviceAttributeEccEnabled: hipDeviceAttribute_t = hipDeviceAttribute_t(0);
    pub const hipDeviceAttributeAccessPolicyMaxWindowSize: hipDeviceAttribute_t =
        hipDeviceAttribute_t(1);
    pub const hipDeviceAttributeAsyncEngineCount: hipDeviceAttribute_t = hipDeviceAttribute_t(2);
    pub const hipDeviceAttributeCanMapHostMemory: hipDeviceAttribute_t = hipDeviceAttribute_t(3);
    pub const hipDeviceAttributeCanUseHostPointerForRegisteredMem: hipDeviceAttribute_t =
        hipDeviceAttribute_t(4);
    pub const hipDeviceAttributeClockRate: hipDeviceAttribute_t = hipDeviceAttribute_t(5);
    pub const hipDeviceAttributeComputeMode: hipDeviceAttribute_t = hipDeviceAttribute_t(6);
    pub const hipDeviceAttributeComputePreemptionSupported: hipDeviceAttribute_t =
        hipDeviceAttribute_t(7);
    pub const hipDeviceAttributeConcurrentKernels: hipDeviceAttribute_t = hipDeviceAttribute_t(8);
    pub const hipDeviceAttributeConcurrentManagedAccess: hipDeviceAttribute_t =
        hipDeviceAttribute_t(9);
    pub const hipDeviceAttributeCooperativeLaunch: hipDeviceAttribute_t = hipDeviceAttribute_t(10);
    pub const hipDeviceAttributeCooperativeMultiDeviceLaunch: hipDeviceAttribute_t =
        hipDeviceAttribute_t(11);
    pub const hipDeviceAttributeDeviceOverlap: hipDeviceAttribute_t = hipDeviceAttribute_t(12);
    pub const hipDeviceAttributeDirectManagedMemAccessFromHost: hipDeviceAttribute_t =
        hipDeviceAttribute_t(13);
    pub const hipDeviceAttributeGlobalL1CacheSupported: hipDeviceAttribute_t =
        hipDeviceAttribute_t(14);
    pub const hipDeviceAttributeHostNativeAtomicSupported: hipDeviceAttribute_t =
        hipDeviceAttribute_t(15);
    pub const hipDeviceAttributeIntegrated: hipDeviceAttribute_t = hipDeviceAttribute_t(16);
    pub const hipDeviceAttributeIsMultiGpuBoard: hipDeviceAttribute_t = hipDeviceAttribute_t(17);
    pub const hipDeviceAttributeKernelExecTimeout: hipDeviceAttribute_t = hipDeviceAttribute_t(18);
    pub const hipDeviceAttributeL2CacheSize: hipDeviceAttribute_t = hipDeviceAttribute_t(19);
    pub const hipDeviceAttributeLocalL1CacheSupported: hipDeviceAttribute_t =
        hipDeviceAttribute_t(20);
    pub const hipDeviceAttributeLuid: hipDeviceAttribute_t = hipDeviceAttribute_t(21);
    pub const hipDeviceAttributeLuidDeviceNodeMask: hipDeviceAttribute_t = hipDeviceAttribute_t(22);
    pub const hipDeviceAttributeComputeCapabilityMajor: hipDeviceAttribute_t =
        hipDeviceAttribute_t(23);
    pub const hipDeviceAttributeManagedMemory: hipDeviceAttribute_t = hipDeviceAttribute_t(24);
    pub const hipDeviceAttributeMaxBlocksPerMultiProcessor: hipDeviceAttribute_t =
        hipDeviceAttribute_t(25);
    pub const hipDeviceAttributeMaxBlockDimX: hipDeviceAttribute_t = hipDeviceAttribute_t(26);
    pub const hipDeviceAttributeMaxBlockDimY: hipDeviceAttribute_t = hipDeviceAttribute_t(27);
    pub const hipDeviceAttributeMaxBlockDimZ: hipDeviceAttribute_t = hipDeviceAttribute_t(28);
    pub const hipDeviceAttributeMaxGridDimX: hipDeviceAttribute_t = hipDeviceAttribute_t(29);
    pub const hipDeviceAttributeMaxGridDimY: hipDeviceAttribute_t = hipDeviceAttribute_t(30);
    pub const hipDeviceAttributeMaxGridDimZ: hipDeviceAttribute_t = hipDeviceAttribute_t(31);
    pub const hipDeviceAttributeMaxSurface1D: hipDeviceAttribute_t = hipDeviceAttribute_t(32);
    pub const hipDeviceAttributeMaxSurface1DLayered: hipDeviceAttribute_t =
        hipDeviceAttribute_t(33);
    pub const hipDeviceAttributeMaxSurface2D: hipDeviceAttribute_t = hipDeviceAttribute_t(34);
    pub const hipDeviceAttributeMaxSurface2DLayered: hipDeviceAttribute_t =
        hipDeviceAttribute_t(35);
    pub const hipDeviceAttributeMaxSurface3D: hipDeviceAttribute_t = hipDeviceAttribute_t(36);
    pub const hipDeviceAttributeMaxSurfaceCubemap: hipDeviceAttribute_t = hipDeviceAttribute_t(37);
    pub const hipDeviceAttributeMaxSurfaceCubemapLayered: hipDeviceAttribute_t =
        hipDeviceAttribute_t(38);
    pub const hipDeviceAttributeMaxTexture1DWidth: hipDeviceAttribute_t = hipDeviceAttribute_t(39);
    pub const hipDeviceAttributeMaxTexture1DLayered: hipDeviceAttribute_t =
        hipDeviceAttribute_t(40);
    pub const hipDeviceAttributeMaxTexture1DLinear: hipDeviceAttribute_t = hipDeviceAttribute_t(41);
    pub const hipDeviceAttributeMaxTexture1DMipmap: hipDeviceAttribute_t = hipDeviceAttribute_t(42);
    pub const hipDeviceAttributeMaxTexture2DWidth: hipDeviceAttribute_t = hipDeviceAttribute_t(43);
    pub const hipDeviceAttributeMaxTexture2DHeight: hipDeviceAttribute_t = hipDeviceAttribute_t(44);
    pub const hipDeviceAttributeMaxTexture2DGather: hipDeviceAttribute_t = hipDeviceAttribute_t(45);
    pub const hipDeviceAttributeMaxTexture2DLayered: hipDeviceAttribute_t =
        hipDeviceAttribute_t(46);
    pub const hipDeviceAttributeMaxTexture2DLinear: hipDeviceAttribute_t = hipDeviceAttribute_t(47);
    pub const hipDeviceAttributeMaxTexture2DMipmap: hipDeviceAttribute_t = hipDeviceAttribute_t(48);
    pub const hipDeviceAttributeMaxTexture3DWidth: hipDeviceAttribute_t = hipDeviceAttribute_t(49);
    pub const hipDeviceAttributeMaxTexture3DHeight: hipDeviceAttribute_t = hipDeviceAttribute_t(50);
    pub const hipDeviceAttributeMaxTexture3DDepth: hipDeviceAttribute_t = hipDeviceAttribute_t(51);
    pub const hipDeviceAttributeMaxTexture3DAlt: hipDeviceAttribute_t = hipDeviceAttribute_t(52);
    pub const hipDeviceAttributeMaxTextureCubemap: hipDeviceAttribute_t = hipDeviceAttribute_t(53);
    pub const hipDeviceAttributeMaxTextureCubemapLayered: hipDeviceAttribute_t =
        hipDeviceAttribute_t(54);
    pub const hipDeviceAttributeMaxThreadsDim: hipDeviceAttribute_t = hipDeviceAttribute_t(55);
    pub const hipDeviceAttributeMaxThreadsPerBlock: hipDeviceAttribute_t = hipDeviceAttribute_t(56);
    pub const hipDeviceAttributeMaxThreadsPerMultiProcessor: hipDeviceAttribute_t =
        hipDeviceAttribute_t(57);
    pub const hipDeviceAttributeMaxPitch: hipDeviceAttribute_t = hipDeviceAttribute_t(58);
    pub const hipDeviceAttributeMemoryBusWidth: hipDeviceAttribute_t = hipDeviceAttribute_t(59);
    pub const hipDeviceAttributeMemoryClockRate: hipDeviceAttribute_t = hipDeviceAttribute_t(60);
    pub const hipDeviceAttributeComputeCapabilityMinor: hipDeviceAttribute_t =
        hipDeviceAttribute_t(61);
    pub const hipDeviceAttributeMultiGpuBoardGroupID: hipDeviceAttribute_t =
        hipDeviceAttribute_t(62);
    pub const hipDeviceAttributeMultiprocessorCount: hipDeviceAttribute_t =
        hipDeviceAttribute_t(63);
    pub const hipDeviceAttributeUnused1: hipDeviceAttribute_t = hipDeviceAttribute_t(64);
    pub const hipDeviceAttributePageableMemoryAccess: hipDeviceAttribute_t =
        hipDeviceAttribute_t(65);
    pub const hipDeviceAttributePageableMemoryAccessUsesHostPageTables: hipDeviceAttribute_t =
        hipDeviceAttribute_t(66);
    pub const hipDeviceAttributePciBusId: hipDeviceAttribute_t = hipDeviceAttribute_t(67);
    pub const hipDeviceAttributePciDeviceId: hipDeviceAttribute_t = hipDeviceAttribute_t(68);
    pub const hipDeviceAttributePciDomainID: hipDeviceAttribute_t = hipDeviceAttribute_t(69);
    pub const hipDeviceAttributePersistingL2CacheMaxSize: hipDeviceAttribute_t =
        hipDeviceAttribute_t(70);
    pub const hipDeviceAttributeMaxRegistersPerBlock: hipDeviceAttribute_t =
        hipDeviceAttribute_t(71);
    pub const hipDeviceAttributeMaxRegistersPerMultiprocessor: hipDeviceAttribute_t =
        hipDeviceAttribute_t(72);
    pub const hipDeviceAttributeReservedSharedMemPerBlock: hipDeviceAttribute_t =
        hipDeviceAttribute_t(73);
    pub const hipDeviceAttributeMaxSharedMemoryPerBlock: hipDeviceAttribute_t =
        hipDeviceAttribute_t(74);
    pub const hipDeviceAttributeSharedMemPerBlockOptin: hipDeviceAttribute_t =
        hipDeviceAttribute_t(75);
    pub const hipDeviceAttributeSharedMemPerMultiprocessor: hipDeviceAttribute_t =
        hipDeviceAttribute_t(76);
    pub const hipDeviceAttributeSingleToDoublePrecisionPerfRatio: hipDeviceAttribute_t =
        hipDeviceAttribute_t(77);
    pub const hipDeviceAttributeStreamPrioritiesSupported: hipDeviceAttribute_t =
        hipDeviceAttribute_t(78);
    pub const hipDeviceAttributeSurfaceAlignment: hipDeviceAttribute_t = hipDeviceAttribute_t(79);
    pub const hipDeviceAttributeTccDriver: hipDeviceAttribute_t = hipDeviceAttribute_t(80);
    pub const hipDeviceAttributeTextureAlignment: hipDeviceAttribute_t = hipDeviceAttribute_t(81);
    pub const hipDeviceAttributeTexturePitchAlignment: hipDeviceAttribute_t =
        hipDeviceAttribute_t(82);
    pub const hipDeviceAttributeTotalConstantMemory: hipDeviceAttribute_t =
        hipDeviceAttribute_t(83);
    pub const hipDeviceAttributeTotalGlobalMem: hipDeviceAttribute_t = hipDeviceAttribute_t(84);
    pub const hipDeviceAttributeUnifiedAddressing: hipDeviceAttribute_t = hipDeviceAttribute_t(85);
    pub const hipDeviceAttributeUnused2: hipDeviceAttribute_t = hipDeviceAttribute_t(86);
    pub const hipDeviceAttributeWarpSize: hipDeviceAttribute_t = hipDeviceAttribute_t(87);
    pub const hipDeviceAttributeMemoryPoolsSupported: hipDeviceAttribute_t =
        hipDeviceAttribute_t(88);
    pub const hipDeviceAttributeVirtualMemoryManagementSupported: hipDeviceAttribute_t =
        hipDeviceAttribute_t(89);
    pub const hipDeviceAttributeHostRegisterSupported: hipDeviceAttribute_t =
        hipDeviceAttribute_t(90);
    pub const hipDeviceAttributeMemoryPoolSupportedHandleTypes: hipDeviceAttribute_t =
        hipDeviceAttribute_t(91);
    pub const hipDeviceAttributeCudaCompatibleEnd: hipDeviceAttribute_t =
        hipDeviceAttribute_t(9999);
    pub const hipDeviceAttributeAmdSpecificBegin: hipDeviceAttribute_t =
        hipDeviceAttribute_t(10000);
    pub const hipDeviceAttributeClockInstructionRate: hipDeviceAttribute_t =
        hipDeviceAttribute_t(10000);
    pub const hipDeviceAttributeUnused3: hipDeviceAttribute_t = hipDeviceAttribute_t(10001);
    pub const hipDeviceAttributeMaxSharedMemoryPerMultiprocessor: hipDeviceAttribute_t =
        hipDeviceAttribute_t(10002);
    pub const hipDeviceAttributeUnused4: hipDeviceAttribute_t = hipDeviceAttribute_t(10003);
    pub const hipDeviceAttributeUnused5: hipDeviceAttribute_t = hipDeviceAttribute_t(10004);
    pub const hipDeviceAttributeHdpMemFlushCntl: hipDeviceAttribute_t = hipDeviceAttribute_t(10005);
    pub const hipDeviceAttributeHdpRegFlushCntl: hipDeviceAttribute_t = hipDeviceAttribute_t(10006);
    pub const hipDeviceAttributeCooperativeMultiDeviceUnmatchedFunc: hipDeviceAttribute_t =
        hipDeviceAttribute_t(10007);
    pub const hipDeviceAttributeCooperativeMultiDeviceUnmatchedGridDim: hipDeviceAttribute_t =
        hipDeviceAttribute_t(10008);
    pub const hipDeviceAttributeCooperativeMultiDeviceUnmatchedBlockDim: hipDeviceAttribute_t =
        hipDeviceAttribute_t(10009);
    pub const hipDeviceAttributeCooperativeMultiDeviceUnmatchedSharedMem: hipDeviceAttribute_t =
        hipDeviceAttribute_t(10010);
    pub const hipDeviceAttributeIsLargeBar: hipDeviceAttribute_t = hipDeviceAttribute_t(10011);
    pub const hipDeviceAttributeAsicRevision: hipDeviceAttribute_t = hipDeviceAttribute_t(10012);
    pub const hipDeviceAttributeCanUseStreamWaitValue: hipDeviceAttribute_t =
        hipDeviceAttribute_t(10013);
    pub const hipDeviceAttributeImageSupport: hipDeviceAttribute_t = hipDeviceAttribute_t(10014);
    pub const hipDeviceAttributePhysicalMultiProcessorCount: hipDeviceAttribute_t =
        hipDeviceAttribute_t(10015);
    pub const hipDeviceAttributeFineGrainSupport: hipDeviceAttribute_t =
        hipDeviceAttribute_t(10016);
    pub const hipDeviceAttributeWallClockRate: hipDeviceAttribute_t = hipDeviceAttribute_t(10017);
    pub const hipDeviceAttributeAmdSpecificEnd: hipDeviceAttribute_t = hipDeviceAttribute_t(19999);
    pub const hipDeviceAttributeVendorSpecificBegin: hipDeviceAttribute_t =
        hipDeviceAttribute_t(20000);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipDeviceAttribute_t(pub ::core::ffi::c_uint);
pub type hipDeviceptr_t = *mut ::core::ffi::c_void;
impl hipChannelFormatKind {
    pub const hipChannelFormatKindSigned: hipChannelFormatKind = hipChannelFormatKind(0);
    pub const hipChannelFormatKindUnsigned: hipChannelFormatKind = hipChannelFormatKind(1);
    pub const hipChannelFormatKindFloat: hipChannelFormatKind = hipChannelFormatKind(2);
    pub const hipChannelFormatKindNone: hipChannelFormatKind = hipChannelFormatKind(3);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipChannelFormatKind(pub ::core::ffi::c_uint);
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct hipChannelFormatDesc {
    pub x: ::core::ffi::c_int,
    pub y: ::core::ffi::c_int,
    pub z: ::core::ffi::c_int,
    pub w: ::core::ffi::c_int,
    pub f: hipChannelFormatKind,
}
impl Default for hipChannelFormatDesc {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug)]
pub struct hipArray {
    _unused: [u8; 0],
}
pub type hipArray_t = *mut hipArray;
impl hipArray_Format {
    pub const HIP_AD_FORMAT_UNSIGNED_INT8: hipArray_Format = hipArray_Format(1);
    pub const HIP_AD_FORMAT_UNSIGNED_INT16: hipArray_Format = hipArray_Format(2);
    pub const HIP_AD_FORMAT_UNSIGNED_INT32: hipArray_Format = hipArray_Format(3);
    pub const HIP_AD_FORMAT_SIGNED_INT8: hipArray_Format = hipArray_Format(8);
    pub const HIP_AD_FORMAT_SIGNED_INT16: hipArray_Format = hipArray_Format(9);
    pub const HIP_AD_FORMAT_SIGNED_INT32: hipArray_Format = hipArray_Format(10);
    pub const HIP_AD_FORMAT_HALF: hipArray_Format = hipArray_Format(16);
    pub const HIP_AD_FORMAT_FLOAT: hipArray_Format = hipArray_Format(32);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipArray_Format(pub ::core::ffi::c_uint);
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct HIP_ARRAY3D_DESCRIPTOR {
    pub Width: usize,
    pub Height: usize,
    pub Depth: usize,
    pub Format: hipArray_Format,
    pub NumChannels: ::core::ffi::c_uint,
    pub Flags: ::core::ffi::c_uint,
}
impl Default for HIP_ARRAY3D_DESCRIPTOR {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[repr(align(8))]
#[derive(Debug, Default, Copy, Clone, PartialEq, Eq)]
pub struct hipMipmappedArray {
    pub _bindgen_opaque_blob: __BindgenOpaqueArray8<[u8; 64usize]>,
}
pub type hipMipmappedArray_t = *mut hipMipmappedArray;
impl hipResourceType {
    pub const hipResourceTypeArray: hipResourceType = hipResourceType(0);
    pub const hipResourceTypeMipmappedArray: hipResourceType = hipResourceType(1);
    pub const hipResourceTypeLinear: hipResourceType = hipResourceType(2);
    pub const hipResourceTypePitch2D: hipResourceType = hipResourceType(3);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipResourceType(pub ::core::ffi::c_uint);
impl HIPresourcetype_enum {
    pub const HIP_RESOURCE_TYPE_ARRAY: HIPresourcetype_enum = HIPresourcetype_enum(0);
    pub const HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY: HIPresourcetype_enum = HIPresourcetype_enum(1);
    pub const HIP_RESOURCE_TYPE_LINEAR: HIPresourcetype_enum = HIPresourcetype_enum(2);
    pub const HIP_RESOURCE_TYPE_PITCH2D: HIPresourcetype_enum = HIPresourcetype_enum(3);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct HIPresourcetype_enum(pub ::core::ffi::c_uint);
pub use self::HIPresourcetype_enum as HIPresourcetype;
impl HIPaddress_mode_enum {
    pub const HIP_TR_ADDRESS_MODE_WRAP: HIPaddress_mode_enum = HIPaddress_mode_enum(0);
    pub const HIP_TR_ADDRESS_MODE_CLAMP: HIPaddress_mode_enum = HIPaddress_mode_enum(1);
    pub const HIP_TR_ADDRESS_MODE_MIRROR: HIPaddress_mode_enum = HIPaddress_mode_enum(2);
    pub const HIP_TR_ADDRESS_MODE_BORDER: HIPaddress_mode_enum = HIPaddress_mode_enum(3);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct HIPaddress_mode_enum(pub ::core::ffi::c_uint);
pub use self::HIPaddress_mode_enum as HIPaddress_mode;
impl HIPfilter_mode_enum {
    pub const HIP_TR_FILTER_MODE_POINT: HIPfilter_mode_enum = HIPfilter_mode_enum(0);
    pub const HIP_TR_FILTER_MODE_LINEAR: HIPfilter_mode_enum = HIPfilter_mode_enum(1);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct HIPfilter_mode_enum(pub ::core::ffi::c_uint);
pub use self::HIPfilter_mode_enum as HIPfilter_mode;
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq)]
pub struct HIP_TEXTURE_DESC_st {
    pub addressMode: [HIPaddress_mode; 3usize],
    pub filterMode: HIPfilter_mode,
    pub flags: ::core::ffi::c_uint,
    pub maxAnisotropy: ::core::ffi::c_uint,
    pub mipmapFilterMode: HIPfilter_mode,
    pub mipmapLevelBias: f32,
    pub minMipmapLevelClamp: f32,
    pub maxMipmapLevelClamp: f32,
    pub borderColor: [f32; 4usize],
    pub reserved: [::core::ffi::c_int; 12usize],
}
impl Default for HIP_TEXTURE_DESC_st {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
pub type HIP_TEXTURE_DESC = HIP_TEXTURE_DESC_st;
impl HIPresourceViewFormat_enum {
    pub const HIP_RES_VIEW_FORMAT_NONE: HIPresourceViewFormat_enum = HIPresourceViewFormat_enum(0);
    pub const HIP_RES_VIEW_FORMAT_UINT_1X8: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(1);
    pub const HIP_RES_VIEW_FORMAT_UINT_2X8: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(2);
    pub const HIP_RES_VIEW_FORMAT_UINT_4X8: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(3);
    pub const HIP_RES_VIEW_FORMAT_SINT_1X8: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(4);
    pub const HIP_RES_VIEW_FORMAT_SINT_2X8: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(5);
    pub const HIP_RES_VIEW_FORMAT_SINT_4X8: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(6);
    pub const HIP_RES_VIEW_FORMAT_UINT_1X16: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(7);
    pub const HIP_RES_VIEW_FORMAT_UINT_2X16: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(8);
    pub const HIP_RES_VIEW_FORMAT_UINT_4X16: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(9);
    pub const HIP_RES_VIEW_FORMAT_SINT_1X16: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(10);
    pub const HIP_RES_VIEW_FORMAT_SINT_2X16: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(11);
    pub const HIP_RES_VIEW_FORMAT_SINT_4X16: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(12);
    pub const HIP_RES_VIEW_FORMAT_UINT_1X32: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(13);
    pub const HIP_RES_VIEW_FORMAT_UINT_2X32: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(14);
    pub const HIP_RES_VIEW_FORMAT_UINT_4X32: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(15);
    pub const HIP_RES_VIEW_FORMAT_SINT_1X32: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(16);
    pub const HIP_RES_VIEW_FORMAT_SINT_2X32: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(17);
    pub const HIP_RES_VIEW_FORMAT_SINT_4X32: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(18);
    pub const HIP_RES_VIEW_FORMAT_FLOAT_1X16: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(19);
    pub const HIP_RES_VIEW_FORMAT_FLOAT_2X16: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(20);
    pub const HIP_RES_VIEW_FORMAT_FLOAT_4X16: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(21);
    pub const HIP_RES_VIEW_FORMAT_FLOAT_1X32: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(22);
    pub const HIP_RES_VIEW_FORMAT_FLOAT_2X32: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(23);
    pub const HIP_RES_VIEW_FORMAT_FLOAT_4X32: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(24);
    pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC1: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(25);
    pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC2: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(26);
    pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC3: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(27);
    pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC4: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(28);
    pub const HIP_RES_VIEW_FORMAT_SIGNED_BC4: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(29);
    pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC5: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(30);
    pub const HIP_RES_VIEW_FORMAT_SIGNED_BC5: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(31);
    pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC6H: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(32);
    pub const HIP_RES_VIEW_FORMAT_SIGNED_BC6H: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(33);
    pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC7: HIPresourceViewFormat_enum =
        HIPresourceViewFormat_enum(34);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct HIPresourceViewFormat_enum(pub ::core::ffi::c_uint);
pub use self::HIPresourceViewFormat_enum as HIPresourceViewFormat;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct hipResourceDesc {
    pub resType: hipResourceType,
    pub res: hipResourceDesc__bindgen_ty_1,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub union hipResourceDesc__bindgen_ty_1 {
    pub array: hipResourceDesc__bindgen_ty_1__bindgen_ty_1,
    pub mipmap: hipResourceDesc__bindgen_ty_1__bindgen_ty_2,
    pub linear: hipResourceDesc__bindgen_ty_1__bindgen_ty_3,
    pub pitch2D: hipResourceDesc__bindgen_ty_1__bindgen_ty_4,
}
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct hipResourceDesc__bindgen_ty_1__bindgen_ty_1 {
    pub array: hipArray_t,
}
impl Default for hipResourceDesc__bindgen_ty_1__bindgen_ty_1 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct hipResourceDesc__bindgen_ty_1__bindgen_ty_2 {
    pub mipmap: hipMipmappedArray_t,
}
impl Default for hipResourceDesc__bindgen_ty_1__bindgen_ty_2 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct hipResourceDesc__bindgen_ty_1__bindgen_ty_3 {
    pub devPtr: *mut ::core::ffi::c_void,
    pub desc: hipChannelFormatDesc,
    pub sizeInBytes: usize,
}
impl Default for hipResourceDesc__bindgen_ty_1__bindgen_ty_3 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct hipResourceDesc__bindgen_ty_1__bindgen_ty_4 {
    pub devPtr: *mut ::core::ffi::c_void,
    pub desc: hipChannelFormatDesc,
    pub width: usize,
    pub height: usize,
    pub pitchInBytes: usize,
}
impl Default for hipResourceDesc__bindgen_ty_1__bindgen_ty_4 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
impl Default for hipResourceDesc__bindgen_ty_1 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
impl Default for hipResourceDesc {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct HIP_RESOURCE_DESC_st {
    pub resType: HIPresourcetype,
    pub res: HIP_RESOURCE_DESC_st__bindgen_ty_1,
    pub flags: ::core::ffi::c_uint,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub union HIP_RESOURCE_DESC_st__bindgen_ty_1 {
    pub array: HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_1,
    pub mipmap: HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_2,
    pub linear: HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_3,
    pub pitch2D: HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_4,
    pub reserved: HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_5,
}
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_1 {
    pub hArray: hipArray_t,
}
impl Default for HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_1 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_2 {
    pub hMipmappedArray: hipMipmappedArray_t,
}
impl Default for HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_2 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_3 {
    pub devPtr: hipDeviceptr_t,
    pub format: hipArray_Format,
    pub numChannels: ::core::ffi::c_uint,
    pub sizeInBytes: usize,
}
impl Default for HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_3 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_4 {
    pub devPtr: hipDeviceptr_t,
    pub format: hipArray_Format,
    pub numChannels: ::core::ffi::c_uint,
    pub width: usize,
    pub height: usize,
    pub pitchInBytes: usize,
}
impl Default for HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_4 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone, PartialEq, Eq)]
pub struct HIP_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_5 {
    pub reserved: [::core::ffi::c_int; 32usize],
}
impl Default for HIP_RESOURCE_DESC_st__bindgen_ty_1 {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
impl Default for HIP_RESOURCE_DESC_st {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
pub type HIP_RESOURCE_DESC = HIP_RESOURCE_DESC_st;
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct HIP_RESOURCE_VIEW_DESC_st {
    pub format: HIPresourceViewFormat,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub firstMipmapLevel: ::core::ffi::c_uint,
    pub lastMipmapLevel: ::core::ffi::c_uint,
    pub firstLayer: ::core::ffi::c_uint,
    pub lastLayer: ::core::ffi::c_uint,
    pub reserved: [::core::ffi::c_uint; 16usize],
}
impl Default for HIP_RESOURCE_VIEW_DESC_st {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
pub type HIP_RESOURCE_VIEW_DESC = HIP_RESOURCE_VIEW_DESC_st;
impl hipMemcpyKind {
    pub const hipMemcpyHostToHost: hipMemcpyKind = hipMemcpyKind(0);
    pub const hipMemcpyHostToDevice: hipMemcpyKind = hipMemcpyKind(1);
    pub const hipMemcpyDeviceToHost: hipMemcpyKind = hipMemcpyKind(2);
    pub const hipMemcpyDeviceToDevice: hipMemcpyKind = hipMemcpyKind(3);
    pub const hipMemcpyDefault: hipMemcpyKind = hipMemcpyKind(4);
    pub const hipMemcpyDeviceToDeviceNoCU: hipMemcpyKind = hipMemcpyKind(1024);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipMemcpyKind(pub ::core::ffi::c_uint);
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct HIP_MEMCPY3D {
    pub srcXInBytes: usize,
    pub srcY: usize,
    pub srcZ: usize,
    pub srcLOD: usize,
    pub srcMemoryType: hipMemoryType,
    pub srcHost: *const ::core::ffi::c_void,
    pub srcDevice: hipDeviceptr_t,
    pub srcArray: hipArray_t,
    pub srcPitch: usize,
    pub srcHeight: usize,
    pub dstXInBytes: usize,
    pub dstY: usize,
    pub dstZ: usize,
    pub dstLOD: usize,
    pub dstMemoryType: hipMemoryType,
    pub dstHost: *mut ::core::ffi::c_void,
    pub dstDevice: hipDeviceptr_t,
    pub dstArray: hipArray_t,
    pub dstPitch: usize,
    pub dstHeight: usize,
    pub WidthInBytes: usize,
    pub Height: usize,
    pub Depth: usize,
}
impl Default for HIP_MEMCPY3D {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
impl hipFunction_attribute {
    pub const HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: hipFunction_attribute =
        hipFunction_attribute(0);
    pub const HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: hipFunction_attribute =
        hipFunction_attribute(1);
    pub const HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: hipFunction_attribute = hipFunction_attribute(2);
    pub const HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: hipFunction_attribute = hipFunction_attribute(3);
    pub const HIP_FUNC_ATTRIBUTE_NUM_REGS: hipFunction_attribute = hipFunction_attribute(4);
    pub const HIP_FUNC_ATTRIBUTE_PTX_VERSION: hipFunction_attribute = hipFunction_attribute(5);
    pub const HIP_FUNC_ATTRIBUTE_BINARY_VERSION: hipFunction_attribute = hipFunction_attribute(6);
    pub const HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA: hipFunction_attribute = hipFunction_attribute(7);
    pub const HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: hipFunction_attribute =
        hipFunction_attribute(8);
    pub const HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: hipFunction_attribute =
        hipFunction_attribute(9);
    pub const HIP_FUNC_ATTRIBUTE_MAX: hipFunction_attribute = hipFunction_attribute(10);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipFunction_attribute(pub ::core::ffi::c_uint);
#[repr(C)]
#[derive(Debug)]
pub struct __hip_texture {
    _unused: [u8; 0],
}
pub type hipTextureObject_t = *mut __hip_texture;
#[repr(C)]
#[derive(Debug)]
pub struct __hip_surface {
    _unused: [u8; 0],
}
pub type hipSurfaceObject_t = *mut __hip_surface;
#[repr(C)]
#[derive(Debug)]
pub struct ihipStream_t {
    _unused: [u8; 0],
}
pub type hipStream_t = *mut ihipStream_t;
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct hipIpcMemHandle_st {
    pub reserved: [::core::ffi::c_char; 64usize],
}
impl Default for hipIpcMemHandle_st {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
pub type hipIpcMemHandle_t = hipIpcMemHandle_st;
#[repr(C)]
#[derive(Debug)]
pub struct ihipModule_t {
    _unused: [u8; 0],
}
pub type hipModule_t = *mut ihipModule_t;
#[repr(C)]
#[derive(Debug)]
pub struct ihipModuleSymbol_t {
    _unused: [u8; 0],
}
pub type hipFunction_t = *mut ihipModuleSymbol_t;
#[repr(C)]
#[derive(Debug)]
pub struct ihipEvent_t {
    _unused: [u8; 0],
}
pub type hipEvent_t = *mut ihipEvent_t;
impl hipLimit_t {
    pub const hipLimitStackSize: hipLimit_t = hipLimit_t(0);
    pub const hipLimitPrintfFifoSize: hipLimit_t = hipLimit_t(1);
    pub const hipLimitMallocHeapSize: hipLimit_t = hipLimit_t(2);
    pub const hipLimitRange: hipLimit_t = hipLimit_t(3);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipLimit_t(pub ::core::ffi::c_uint);
impl hipMemoryAdvise {
    pub const hipMemAdviseSetReadMostly: hipMemoryAdvise = hipMemoryAdvise(1);
    pub const hipMemAdviseUnsetReadMostly: hipMemoryAdvise = hipMemoryAdvise(2);
    pub const hipMemAdviseSetPreferredLocation: hipMemoryAdvise = hipMemoryAdvise(3);
    pub const hipMemAdviseUnsetPreferredLocation: hipMemoryAdvise = hipMemoryAdvise(4);
    pub const hipMemAdviseSetAccessedBy: hipMemoryAdvise = hipMemoryAdvise(5);
    pub const hipMemAdviseUnsetAccessedBy: hipMemoryAdvise = hipMemoryAdvise(6);
    pub const hipMemAdviseSetCoarseGrain: hipMemoryAdvise = hipMemoryAdvise(100);
    pub const hipMemAdviseUnsetCoarseGrain: hipMemoryAdvise = hipMemoryAdvise(101);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipMemoryAdvise(pub ::core::ffi::c_uint);
impl hipMemLocationType {
    pub const hipMemLocationTypeInvalid: hipMemLocationType = hipMemLocationType(0);
    pub const hipMemLocationTypeDevice: hipMemLocationType = hipMemLocationType(1);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipMemLocationType(pub ::core::ffi::c_uint);
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct hipMemLocation {
    pub type_: hipMemLocationType,
    pub id: ::core::ffi::c_int,
}
impl Default for hipMemLocation {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
impl hipMemAccessFlags {
    pub const hipMemAccessFlagsProtNone: hipMemAccessFlags = hipMemAccessFlags(0);
    pub const hipMemAccessFlagsProtRead: hipMemAccessFlags = hipMemAccessFlags(1);
    pub const hipMemAccessFlagsProtReadWrite: hipMemAccessFlags = hipMemAccessFlags(3);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipMemAccessFlags(pub ::core::ffi::c_uint);
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct hipMemAccessDesc {
    pub location: hipMemLocation,
    pub flags: hipMemAccessFlags,
}
impl Default for hipMemAccessDesc {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
impl hipMemAllocationType {
    pub const hipMemAllocationTypeInvalid: hipMemAllocationType = hipMemAllocationType(0);
    pub const hipMemAllocationTypePinned: hipMemAllocationType = hipMemAllocationType(1);
    pub const hipMemAllocationTypeMax: hipMemAllocationType = hipMemAllocationType(2147483647);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipMemAllocationType(pub ::core::ffi::c_uint);
impl hipMemAllocationHandleType {
    pub const hipMemHandleTypeNone: hipMemAllocationHandleType = hipMemAllocationHandleType(0);
    pub const hipMemHandleTypePosixFileDescriptor: hipMemAllocationHandleType =
        hipMemAllocationHandleType(1);
    pub const hipMemHandleTypeWin32: hipMemAllocationHandleType = hipMemAllocationHandleType(2);
    pub const hipMemHandleTypeWin32Kmt: hipMemAllocationHandleType = hipMemAllocationHandleType(4);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipMemAllocationHandleType(pub ::core::ffi::c_uint);
#[repr(C)]
#[derive(Debug, Default, Copy, Clone, PartialEq, Eq)]
pub struct dim3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}
#[repr(C)]
#[derive(Debug)]
pub struct ihipGraph {
    _unused: [u8; 0],
}
pub type hipGraph_t = *mut ihipGraph;
#[repr(C)]
#[derive(Debug)]
pub struct hipGraphNode {
    _unused: [u8; 0],
}
pub type hipGraphNode_t = *mut hipGraphNode;
#[repr(C)]
#[derive(Debug)]
pub struct hipGraphExec {
    _unused: [u8; 0],
}
pub type hipGraphExec_t = *mut hipGraphExec;
pub type hipHostFn_t =
    ::core::option::Option<unsafe extern "C" fn(userData: *mut ::core::ffi::c_void)>;
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct hipKernelNodeParams {
    pub blockDim: dim3,
    pub extra: *mut *mut ::core::ffi::c_void,
    pub func: *mut ::core::ffi::c_void,
    pub gridDim: dim3,
    pub kernelParams: *mut *mut ::core::ffi::c_void,
    pub sharedMemBytes: ::core::ffi::c_uint,
}
impl Default for hipKernelNodeParams {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone, PartialEq, Eq)]
pub struct hipMemAllocationProp {
    pub type_: hipMemAllocationType,
    pub requestedHandleType: hipMemAllocationHandleType,
    pub location: hipMemLocation,
    pub win32HandleMetaData: *mut ::core::ffi::c_void,
    pub allocFlags: hipMemAllocationProp__bindgen_ty_1,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone, PartialEq, Eq)]
pub struct hipMemAllocationProp__bindgen_ty_1 {
    pub compressionType: ::core::ffi::c_uchar,
    pub gpuDirectRDMACapable: ::core::ffi::c_uchar,
    pub usage: ::core::ffi::c_ushort,
}
impl Default for hipMemAllocationProp {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug)]
pub struct ihipMemGenericAllocationHandle {
    _unused: [u8; 0],
}
pub type hipMemGenericAllocationHandle_t = *mut ihipMemGenericAllocationHandle;
pub struct Functions {
    __library: ::libloading::Library,
    pub hipInit:
        Result<unsafe extern "C" fn(flags: ::core::ffi::c_uint) -> hipError_t, ::libloading::Error>,
    pub hipRuntimeGetVersion: Result<
        unsafe extern "C" fn(runtimeVersion: *mut ::core::ffi::c_int) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipSetDevice: Result<
        unsafe extern "C" fn(deviceId: ::core::ffi::c_int) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipGetDeviceCount: Result<
        unsafe extern "C" fn(count: *mut ::core::ffi::c_int) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipDeviceGetAttribute: Result<
        unsafe extern "C" fn(
            pi: *mut ::core::ffi::c_int,
            attr: hipDeviceAttribute_t,
            deviceId: ::core::ffi::c_int,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipGetDevicePropertiesR0600: Result<
        unsafe extern "C" fn(
            prop: *mut hipDeviceProp_tR0600,
            deviceId: ::core::ffi::c_int,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipDeviceSetLimit: Result<
        unsafe extern "C" fn(limit: hipLimit_t, value: usize) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipIpcGetMemHandle: Result<
        unsafe extern "C" fn(
            handle: *mut hipIpcMemHandle_t,
            devPtr: *mut ::core::ffi::c_void,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipIpcOpenMemHandle: Result<
        unsafe extern "C" fn(
            devPtr: *mut *mut ::core::ffi::c_void,
            handle: hipIpcMemHandle_t,
            flags: ::core::ffi::c_uint,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipIpcCloseMemHandle: Result<
        unsafe extern "C" fn(devPtr: *mut ::core::ffi::c_void) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipGetErrorString: Result<
        unsafe extern "C" fn(hipError: hipError_t) -> *const ::core::ffi::c_char,
        ::libloading::Error,
    >,
    pub hipStreamCreateWithPriority: Result<
        unsafe extern "C" fn(
            stream: *mut hipStream_t,
            flags: ::core::ffi::c_uint,
            priority: ::core::ffi::c_int,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipStreamQuery:
        Result<unsafe extern "C" fn(stream: hipStream_t) -> hipError_t, ::libloading::Error>,
    pub hipStreamSynchronize:
        Result<unsafe extern "C" fn(stream: hipStream_t) -> hipError_t, ::libloading::Error>,
    pub hipStreamWaitEvent: Result<
        unsafe extern "C" fn(
            stream: hipStream_t,
            event: hipEvent_t,
            flags: ::core::ffi::c_uint,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipExtStreamCreateWithCUMask: Result<
        unsafe extern "C" fn(
            stream: *mut hipStream_t,
            cuMaskSize: u32,
            cuMask: *const u32,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipStreamWaitValue32: Result<
        unsafe extern "C" fn(
            stream: hipStream_t,
            ptr: *mut ::core::ffi::c_void,
            value: u32,
            flags: ::core::ffi::c_uint,
            mask: u32,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipStreamWaitValue64: Result<
        unsafe extern "C" fn(
            stream: hipStream_t,
            ptr: *mut ::core::ffi::c_void,
            value: u64,
            flags: ::core::ffi::c_uint,
            mask: u64,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipStreamWriteValue32: Result<
        unsafe extern "C" fn(
            stream: hipStream_t,
            ptr: *mut ::core::ffi::c_void,
            value: u32,
            flags: ::core::ffi::c_uint,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipStreamWriteValue64: Result<
        unsafe extern "C" fn(
            stream: hipStream_t,
            ptr: *mut ::core::ffi::c_void,
            value: u64,
            flags: ::core::ffi::c_uint,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipEventCreateWithFlags: Result<
        unsafe extern "C" fn(event: *mut hipEvent_t, flags: ::core::ffi::c_uint) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipEventRecord: Result<
        unsafe extern "C" fn(event: hipEvent_t, stream: hipStream_t) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipEventDestroy:
        Result<unsafe extern "C" fn(event: hipEvent_t) -> hipError_t, ::libloading::Error>,
    pub hipEventElapsedTime: Result<
        unsafe extern "C" fn(ms: *mut f32, start: hipEvent_t, stop: hipEvent_t) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipEventQuery:
        Result<unsafe extern "C" fn(event: hipEvent_t) -> hipError_t, ::libloading::Error>,
    pub hipMalloc: Result<
        unsafe extern "C" fn(ptr: *mut *mut ::core::ffi::c_void, size: usize) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipHostMalloc: Result<
        unsafe extern "C" fn(
            ptr: *mut *mut ::core::ffi::c_void,
            size: usize,
            flags: ::core::ffi::c_uint,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMallocManaged: Result<
        unsafe extern "C" fn(
            dev_ptr: *mut *mut ::core::ffi::c_void,
            size: usize,
            flags: ::core::ffi::c_uint,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemPrefetchAsync: Result<
        unsafe extern "C" fn(
            dev_ptr: *const ::core::ffi::c_void,
            count: usize,
            device: ::core::ffi::c_int,
            stream: hipStream_t,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemAdvise: Result<
        unsafe extern "C" fn(
            dev_ptr: *const ::core::ffi::c_void,
            count: usize,
            advice: hipMemoryAdvise,
            device: ::core::ffi::c_int,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipHostGetDevicePointer: Result<
        unsafe extern "C" fn(
            devPtr: *mut *mut ::core::ffi::c_void,
            hstPtr: *mut ::core::ffi::c_void,
            flags: ::core::ffi::c_uint,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipHostRegister: Result<
        unsafe extern "C" fn(
            hostPtr: *mut ::core::ffi::c_void,
            sizeBytes: usize,
            flags: ::core::ffi::c_uint,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipHostUnregister: Result<
        unsafe extern "C" fn(hostPtr: *mut ::core::ffi::c_void) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipFree: Result<
        unsafe extern "C" fn(ptr: *mut ::core::ffi::c_void) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipHostFree: Result<
        unsafe extern "C" fn(ptr: *mut ::core::ffi::c_void) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipModuleGetGlobal: Result<
        unsafe extern "C" fn(
            dptr: *mut hipDeviceptr_t,
            bytes: *mut usize,
            hmod: hipModule_t,
            name: *const ::core::ffi::c_char,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemcpyAsync: Result<
        unsafe extern "C" fn(
            dst: *mut ::core::ffi::c_void,
            src: *const ::core::ffi::c_void,
            sizeBytes: usize,
            kind: hipMemcpyKind,
            stream: hipStream_t,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemsetD8Async: Result<
        unsafe extern "C" fn(
            dest: hipDeviceptr_t,
            value: ::core::ffi::c_uchar,
            count: usize,
            stream: hipStream_t,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemsetD16Async: Result<
        unsafe extern "C" fn(
            dest: hipDeviceptr_t,
            value: ::core::ffi::c_ushort,
            count: usize,
            stream: hipStream_t,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemsetD32Async: Result<
        unsafe extern "C" fn(
            dst: hipDeviceptr_t,
            value: ::core::ffi::c_int,
            count: usize,
            stream: hipStream_t,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemGetInfo: Result<
        unsafe extern "C" fn(free: *mut usize, total: *mut usize) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipArrayDestroy:
        Result<unsafe extern "C" fn(array: hipArray_t) -> hipError_t, ::libloading::Error>,
    pub hipArray3DCreate: Result<
        unsafe extern "C" fn(
            array: *mut hipArray_t,
            pAllocateArray: *const HIP_ARRAY3D_DESCRIPTOR,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipDrvMemcpy3DAsync: Result<
        unsafe extern "C" fn(pCopy: *const HIP_MEMCPY3D, stream: hipStream_t) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipDeviceCanAccessPeer: Result<
        unsafe extern "C" fn(
            canAccessPeer: *mut ::core::ffi::c_int,
            deviceId: ::core::ffi::c_int,
            peerDeviceId: ::core::ffi::c_int,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipDeviceEnablePeerAccess: Result<
        unsafe extern "C" fn(
            peerDeviceId: ::core::ffi::c_int,
            flags: ::core::ffi::c_uint,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipModuleUnload:
        Result<unsafe extern "C" fn(module: hipModule_t) -> hipError_t, ::libloading::Error>,
    pub hipModuleGetFunction: Result<
        unsafe extern "C" fn(
            function: *mut hipFunction_t,
            module: hipModule_t,
            kname: *const ::core::ffi::c_char,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipFuncGetAttribute: Result<
        unsafe extern "C" fn(
            value: *mut ::core::ffi::c_int,
            attrib: hipFunction_attribute,
            hfunc: hipFunction_t,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipModuleLoadData: Result<
        unsafe extern "C" fn(
            module: *mut hipModule_t,
            image: *const ::core::ffi::c_void,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipModuleLaunchKernel: Result<
        unsafe extern "C" fn(
            f: hipFunction_t,
            gridDimX: ::core::ffi::c_uint,
            gridDimY: ::core::ffi::c_uint,
            gridDimZ: ::core::ffi::c_uint,
            blockDimX: ::core::ffi::c_uint,
            blockDimY: ::core::ffi::c_uint,
            blockDimZ: ::core::ffi::c_uint,
            sharedMemBytes: ::core::ffi::c_uint,
            stream: hipStream_t,
            kernelParams: *mut *mut ::core::ffi::c_void,
            extra: *mut *mut ::core::ffi::c_void,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipModuleLaunchCooperativeKernel: Result<
        unsafe extern "C" fn(
            f: hipFunction_t,
            gridDimX: ::core::ffi::c_uint,
            gridDimY: ::core::ffi::c_uint,
            gridDimZ: ::core::ffi::c_uint,
            blockDimX: ::core::ffi::c_uint,
            blockDimY: ::core::ffi::c_uint,
            blockDimZ: ::core::ffi::c_uint,
            sharedMemBytes: ::core::ffi::c_uint,
            stream: hipStream_t,
            kernelParams: *mut *mut ::core::ffi::c_void,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipModuleOccupancyMaxActiveBlocksPerMultiprocessor: Result<
        unsafe extern "C" fn(
            numBlocks: *mut ::core::ffi::c_int,
            f: hipFunction_t,
            blockSize: ::core::ffi::c_int,
            dynSharedMemPerBlk: usize,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipLaunchHostFunc: Result<
        unsafe extern "C" fn(
            stream: hipStream_t,
            fn_: hipHostFn_t,
            userData: *mut ::core::ffi::c_void,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipTexObjectCreate: Result<
        unsafe extern "C" fn(
            pTexObject: *mut hipTextureObject_t,
            pResDesc: *const HIP_RESOURCE_DESC,
            pTexDesc: *const HIP_TEXTURE_DESC,
            pResViewDesc: *const HIP_RESOURCE_VIEW_DESC,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipTexObjectDestroy: Result<
        unsafe extern "C" fn(texObject: hipTextureObject_t) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipGraphCreate: Result<
        unsafe extern "C" fn(pGraph: *mut hipGraph_t, flags: ::core::ffi::c_uint) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipGraphDestroy:
        Result<unsafe extern "C" fn(graph: hipGraph_t) -> hipError_t, ::libloading::Error>,
    pub hipGraphInstantiateWithFlags: Result<
        unsafe extern "C" fn(
            pGraphExec: *mut hipGraphExec_t,
            graph: hipGraph_t,
            flags: ::core::ffi::c_ulonglong,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipGraphLaunch: Result<
        unsafe extern "C" fn(graphExec: hipGraphExec_t, stream: hipStream_t) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipGraphExecDestroy:
        Result<unsafe extern "C" fn(graphExec: hipGraphExec_t) -> hipError_t, ::libloading::Error>,
    pub hipGraphAddKernelNode: Result<
        unsafe extern "C" fn(
            pGraphNode: *mut hipGraphNode_t,
            graph: hipGraph_t,
            pDependencies: *const hipGraphNode_t,
            numDependencies: usize,
            pNodeParams: *const hipKernelNodeParams,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipGraphExecKernelNodeSetParams: Result<
        unsafe extern "C" fn(
            hGraphExec: hipGraphExec_t,
            node: hipGraphNode_t,
            pNodeParams: *const hipKernelNodeParams,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemAddressFree: Result<
        unsafe extern "C" fn(devPtr: *mut ::core::ffi::c_void, size: usize) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemAddressReserve: Result<
        unsafe extern "C" fn(
            ptr: *mut *mut ::core::ffi::c_void,
            size: usize,
            alignment: usize,
            addr: *mut ::core::ffi::c_void,
            flags: ::core::ffi::c_ulonglong,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemCreate: Result<
        unsafe extern "C" fn(
            handle: *mut hipMemGenericAllocationHandle_t,
            size: usize,
            prop: *const hipMemAllocationProp,
            flags: ::core::ffi::c_ulonglong,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemExportToShareableHandle: Result<
        unsafe extern "C" fn(
            shareableHandle: *mut ::core::ffi::c_void,
            handle: hipMemGenericAllocationHandle_t,
            handleType: hipMemAllocationHandleType,
            flags: ::core::ffi::c_ulonglong,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemImportFromShareableHandle: Result<
        unsafe extern "C" fn(
            handle: *mut hipMemGenericAllocationHandle_t,
            osHandle: *mut ::core::ffi::c_void,
            shHandleType: hipMemAllocationHandleType,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemMap: Result<
        unsafe extern "C" fn(
            ptr: *mut ::core::ffi::c_void,
            size: usize,
            offset: usize,
            handle: hipMemGenericAllocationHandle_t,
            flags: ::core::ffi::c_ulonglong,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemRelease: Result<
        unsafe extern "C" fn(handle: hipMemGenericAllocationHandle_t) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemSetAccess: Result<
        unsafe extern "C" fn(
            ptr: *mut ::core::ffi::c_void,
            size: usize,
            desc: *const hipMemAccessDesc,
            count: usize,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipMemUnmap: Result<
        unsafe extern "C" fn(ptr: *mut ::core::ffi::c_void, size: usize) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipCreateSurfaceObject: Result<
        unsafe extern "C" fn(
            pSurfObject: *mut hipSurfaceObject_t,
            pResDesc: *const hipResourceDesc,
        ) -> hipError_t,
        ::libloading::Error,
    >,
    pub hipDestroySurfaceObject: Result<
        unsafe extern "C" fn(surfaceObject: hipSurfaceObject_t) -> hipError_t,
        ::libloading::Error,
    >,
}
impl Functions {
    pub unsafe fn new<P>(path: P) -> Result<Self, ::libloading::Error>
    where
        P: AsRef<::std::ffi::OsStr>,
    {
        let path = path.as_ref();
        let library = unsafe { ::libloading::Library::new(path) }?;
        unsafe { Self::from_library(library) }
    }
    pub unsafe fn from_library<L>(library: L) -> Result<Self, ::libloading::Error>
    where
        L: Into<::libloading::Library>,
    {
        let __library = library.into();
        let hipInit = unsafe { __library.get(b"hipInit\0") }.map(|sym| *sym);
        let hipRuntimeGetVersion =
            unsafe { __library.get(b"hipRuntimeGetVersion\0") }.map(|sym| *sym);
        let hipSetDevice = unsafe { __library.get(b"hipSetDevice\0") }.map(|sym| *sym);
        let hipGetDeviceCount = unsafe { __library.get(b"hipGetDeviceCount\0") }.map(|sym| *sym);
        let hipDeviceGetAttribute =
            unsafe { __library.get(b"hipDeviceGetAttribute\0") }.map(|sym| *sym);
        let hipGetDevicePropertiesR0600 =
            unsafe { __library.get(b"hipGetDevicePropertiesR0600\0") }.map(|sym| *sym);
        let hipDeviceSetLimit = unsafe { __library.get(b"hipDeviceSetLimit\0") }.map(|sym| *sym);
        let hipIpcGetMemHandle = unsafe { __library.get(b"hipIpcGetMemHandle\0") }.map(|sym| *sym);
        let hipIpcOpenMemHandle =
            unsafe { __library.get(b"hipIpcOpenMemHandle\0") }.map(|sym| *sym);
        let hipIpcCloseMemHandle =
            unsafe { __library.get(b"hipIpcCloseMemHandle\0") }.map(|sym| *sym);
        let hipGetErrorString = unsafe { __library.get(b"hipGetErrorString\0") }.map(|sym| *sym);
        let hipStreamCreateWithPriority =
            unsafe { __library.get(b"hipStreamCreateWithPriority\0") }.map(|sym| *sym);
        let hipStreamQuery = unsafe { __library.get(b"hipStreamQuery\0") }.map(|sym| *sym);
        let hipStreamSynchronize =
            unsafe { __library.get(b"hipStreamSynchronize\0") }.map(|sym| *sym);
        let hipStreamWaitEvent = unsafe { __library.get(b"hipStreamWaitEvent\0") }.map(|sym| *sym);
        let hipExtStreamCreateWithCUMask =
            unsafe { __library.get(b"hipExtStreamCreateWithCUMask\0") }.map(|sym| *sym);
        let hipStreamWaitValue32 =
            unsafe { __library.get(b"hipStreamWaitValue32\0") }.map(|sym| *sym);
        let hipStreamWaitValue64 =
            unsafe { __library.get(b"hipStreamWaitValue64\0") }.map(|sym| *sym);
        let hipStreamWriteValue32 =
            unsafe { __library.get(b"hipStreamWriteValue32\0") }.map(|sym| *sym);
        let hipStreamWriteValue64 =
            unsafe { __library.get(b"hipStreamWriteValue64\0") }.map(|sym| *sym);
        let hipEventCreateWithFlags =
            unsafe { __library.get(b"hipEventCreateWithFlags\0") }.map(|sym| *sym);
        let hipEventRecord = unsafe { __library.get(b"hipEventRecord\0") }.map(|sym| *sym);
        let hipEventDestroy = unsafe { __library.get(b"hipEventDestroy\0") }.map(|sym| *sym);
        let hipEventElapsedTime =
            unsafe { __library.get(b"hipEventElapsedTime\0") }.map(|sym| *sym);
        let hipEventQuery = unsafe { __library.get(b"hipEventQuery\0") }.map(|sym| *sym);
        let hipMalloc = unsafe { __library.get(b"hipMalloc\0") }.map(|sym| *sym);
        let hipHostMalloc = unsafe { __library.get(b"hipHostMalloc\0") }.map(|sym| *sym);
        let hipMallocManaged = unsafe { __library.get(b"hipMallocManaged\0") }.map(|sym| *sym);
        let hipMemPrefetchAsync =
            unsafe { __library.get(b"hipMemPrefetchAsync\0") }.map(|sym| *sym);
        let hipMemAdvise = unsafe { __library.get(b"hipMemAdvise\0") }.map(|sym| *sym);
        let hipHostGetDevicePointer =
            unsafe { __library.get(b"hipHostGetDevicePointer\0") }.map(|sym| *sym);
        let hipHostRegister = unsafe { __library.get(b"hipHostRegister\0") }.map(|sym| *sym);
        let hipHostUnregister = unsafe { __library.get(b"hipHostUnregister\0") }.map(|sym| *sym);
        let hipFree = unsafe { __library.get(b"hipFree\0") }.map(|sym| *sym);
        let hipHostFree = unsafe { __library.get(b"hipHostFree\0") }.map(|sym| *sym);
        let hipModuleGetGlobal = unsafe { __library.get(b"hipModuleGetGlobal\0") }.map(|sym| *sym);
        let hipMemcpyAsync = unsafe { __library.get(b"hipMemcpyAsync\0") }.map(|sym| *sym);
        let hipMemsetD8Async = unsafe { __library.get(b"hipMemsetD8Async\0") }.map(|sym| *sym);
        let hipMemsetD16Async = unsafe { __library.get(b"hipMemsetD16Async\0") }.map(|sym| *sym);
        let hipMemsetD32Async = unsafe { __library.get(b"hipMemsetD32Async\0") }.map(|sym| *sym);
        let hipMemGetInfo = unsafe { __library.get(b"hipMemGetInfo\0") }.map(|sym| *sym);
        let hipArrayDestroy = unsafe { __library.get(b"hipArrayDestroy\0") }.map(|sym| *sym);
        let hipArray3DCreate = unsafe { __library.get(b"hipArray3DCreate\0") }.map(|sym| *sym);
        let hipDrvMemcpy3DAsync =
            unsafe { __library.get(b"hipDrvMemcpy3DAsync\0") }.map(|sym| *sym);
        let hipDeviceCanAccessPeer =
            unsafe { __library.get(b"hipDeviceCanAccessPeer\0") }.map(|sym| *sym);
        let hipDeviceEnablePeerAccess =
            unsafe { __library.get(b"hipDeviceEnablePeerAccess\0") }.map(|sym| *sym);
        let hipModuleUnload = unsafe { __library.get(b"hipModuleUnload\0") }.map(|sym| *sym);
        let hipModuleGetFunction =
            unsafe { __library.get(b"hipModuleGetFunction\0") }.map(|sym| *sym);
        let hipFuncGetAttribute =
            unsafe { __library.get(b"hipFuncGetAttribute\0") }.map(|sym| *sym);
        let hipModuleLoadData = unsafe { __library.get(b"hipModuleLoadData\0") }.map(|sym| *sym);
        let hipModuleLaunchKernel =
            unsafe { __library.get(b"hipModuleLaunchKernel\0") }.map(|sym| *sym);
        let hipModuleLaunchCooperativeKernel =
            unsafe { __library.get(b"hipModuleLaunchCooperativeKernel\0") }.map(|sym| *sym);
        let hipModuleOccupancyMaxActiveBlocksPerMultiprocessor =
            unsafe { __library.get(b"hipModuleOccupancyMaxActiveBlocksPerMultiprocessor\0") }
                .map(|sym| *sym);
        let hipLaunchHostFunc = unsafe { __library.get(b"hipLaunchHostFunc\0") }.map(|sym| *sym);
        let hipTexObjectCreate = unsafe { __library.get(b"hipTexObjectCreate\0") }.map(|sym| *sym);
        let hipTexObjectDestroy =
            unsafe { __library.get(b"hipTexObjectDestroy\0") }.map(|sym| *sym);
        let hipGraphCreate = unsafe { __library.get(b"hipGraphCreate\0") }.map(|sym| *sym);
        let hipGraphDestroy = unsafe { __library.get(b"hipGraphDestroy\0") }.map(|sym| *sym);
        let hipGraphInstantiateWithFlags =
            unsafe { __library.get(b"hipGraphInstantiateWithFlags\0") }.map(|sym| *sym);
        let hipGraphLaunch = unsafe { __library.get(b"hipGraphLaunch\0") }.map(|sym| *sym);
        let hipGraphExecDestroy =
            unsafe { __library.get(b"hipGraphExecDestroy\0") }.map(|sym| *sym);
        let hipGraphAddKernelNode =
            unsafe { __library.get(b"hipGraphAddKernelNode\0") }.map(|sym| *sym);
        let hipGraphExecKernelNodeSetParams =
            unsafe { __library.get(b"hipGraphExecKernelNodeSetParams\0") }.map(|sym| *sym);
        let hipMemAddressFree = unsafe { __library.get(b"hipMemAddressFree\0") }.map(|sym| *sym);
        let hipMemAddressReserve =
            unsafe { __library.get(b"hipMemAddressReserve\0") }.map(|sym| *sym);
        let hipMemCreate = unsafe { __library.get(b"hipMemCreate\0") }.map(|sym| *sym);
        let hipMemExportToShareableHandle =
            unsafe { __library.get(b"hipMemExportToShareableHandle\0") }.map(|sym| *sym);
        let hipMemImportFromShareableHandle =
            unsafe { __library.get(b"hipMemImportFromShareableHandle\0") }.map(|sym| *sym);
        let hipMemMap = unsafe { __library.get(b"hipMemMap\0") }.map(|sym| *sym);
        let hipMemRelease = unsafe { __library.get(b"hipMemRelease\0") }.map(|sym| *sym);
        let hipMemSetAccess = unsafe { __library.get(b"hipMemSetAccess\0") }.map(|sym| *sym);
        let hipMemUnmap = unsafe { __library.get(b"hipMemUnmap\0") }.map(|sym| *sym);
        let hipCreateSurfaceObject =
            unsafe { __library.get(b"hipCreateSurfaceObject\0") }.map(|sym| *sym);
        let hipDestroySurfaceObject =
            unsafe { __library.get(b"hipDestroySurfaceObject\0") }.map(|sym| *sym);
        Ok(Functions {
            __library,
            hipInit,
            hipRuntimeGetVersion,
            hipSetDevice,
            hipGetDeviceCount,
            hipDeviceGetAttribute,
            hipGetDevicePropertiesR0600,
            hipDeviceSetLimit,
            hipIpcGetMemHandle,
            hipIpcOpenMemHandle,
            hipIpcCloseMemHandle,
            hipGetErrorString,
            hipStreamCreateWithPriority,
            hipStreamQuery,
            hipStreamSynchronize,
            hipStreamWaitEvent,
            hipExtStreamCreateWithCUMask,
            hipStreamWaitValue32,
            hipStreamWaitValue64,
            hipStreamWriteValue32,
            hipStreamWriteValue64,
            hipEventCreateWithFlags,
            hipEventRecord,
            hipEventDestroy,
            hipEventElapsedTime,
            hipEventQuery,
            hipMalloc,
            hipHostMalloc,
            hipMallocManaged,
            hipMemPrefetchAsync,
            hipMemAdvise,
            hipHostGetDevicePointer,
            hipHostRegister,
            hipHostUnregister,
            hipFree,
            hipHostFree,
            hipModuleGetGlobal,
            hipMemcpyAsync,
            hipMemsetD8Async,
            hipMemsetD16Async,
            hipMemsetD32Async,
            hipMemGetInfo,
            hipArrayDestroy,
            hipArray3DCreate,
            hipDrvMemcpy3DAsync,
            hipDeviceCanAccessPeer,
            hipDeviceEnablePeerAccess,
            hipModuleUnload,
            hipModuleGetFunction,
            hipFuncGetAttribute,
            hipModuleLoadData,
            hipModuleLaunchKernel,
            hipModuleLaunchCooperativeKernel,
            hipModuleOccupancyMaxActiveBlocksPerMultiprocessor,
            hipLaunchHostFunc,
            hipTexObjectCreate,
            hipTexObjectDestroy,
            hipGraphCreate,
            hipGraphDestroy,
            hipGraphInstantiateWithFlags,
            hipGraphLaunch,
            hipGraphExecDestroy,
            hipGraphAddKernelNode,
            hipGraphExecKernelNodeSetParams,
            hipMemAddressFree,
            hipMemAddressReserve,
            hipMemCreate,
            hipMemExportToShareableHandle,
            hipMemImportFromShareableHandle,
            hipMemMap,
            hipMemRelease,
            hipMemSetAccess,
            hipMemUnmap,
            hipCreateSurfaceObject,
            hipDestroySurfaceObject,
        })
    }
    pub unsafe fn hipInit(&self, flags: ::core::ffi::c_uint) -> hipError_t {
        unsafe {
            (self
                .hipInit
                .as_ref()
                .expect("Expected function, got error."))(flags)
        }
    }
    pub unsafe fn hipRuntimeGetVersion(
        &self,
        runtimeVersion: *mut ::core::ffi::c_int,
    ) -> hipError_t {
        unsafe {
            (self
                .hipRuntimeGetVersion
                .as_ref()
                .expect("Expected function, got error."))(runtimeVersion)
        }
    }
    pub unsafe fn hipSetDevice(&self, deviceId: ::core::ffi::c_int) -> hipError_t {
        unsafe {
            (self
                .hipSetDevice
                .as_ref()
                .expect("Expected function, got error."))(deviceId)
        }
    }
    pub unsafe fn hipGetDeviceCount(&self, count: *mut ::core::ffi::c_int) -> hipError_t {
        unsafe {
            (self
                .hipGetDeviceCount
                .as_ref()
                .expect("Expected function, got error."))(count)
        }
    }
    pub unsafe fn hipDeviceGetAttribute(
        &self,
        pi: *mut ::core::ffi::c_int,
        attr: hipDeviceAttribute_t,
        deviceId: ::core::ffi::c_int,
    ) -> hipError_t {
        unsafe {
            (self
                .hipDeviceGetAttribute
                .as_ref()
                .expect("Expected function, got error."))(pi, attr, deviceId)
        }
    }
    pub unsafe fn hipGetDevicePropertiesR0600(
        &self,
        prop: *mut hipDeviceProp_tR0600,
        deviceId: ::core::ffi::c_int,
    ) -> hipError_t {
        unsafe {
            (self
                .hipGetDevicePropertiesR0600
                .as_ref()
                .expect("Expected function, got error."))(prop, deviceId)
        }
    }
    pub unsafe fn hipDeviceSetLimit(&self, limit: hipLimit_t, value: usize) -> hipError_t {
        unsafe {
            (self
                .hipDeviceSetLimit
                .as_ref()
                .expect("Expected function, got error."))(limit, value)
        }
    }
    pub unsafe fn hipIpcGetMemHandle(
        &self,
        handle: *mut hipIpcMemHandle_t,
        devPtr: *mut ::core::ffi::c_void,
    ) -> hipError_t {
        unsafe {
            (self
                .hipIpcGetMemHandle
                .as_ref()
                .expect("Expected function, got error."))(handle, devPtr)
        }
    }
    pub unsafe fn hipIpcOpenMemHandle(
        &self,
        devPtr: *mut *mut ::core::ffi::c_void,
        handle: hipIpcMemHandle_t,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipIpcOpenMemHandle
                .as_ref()
                .expect("Expected function, got error."))(devPtr, handle, flags)
        }
    }
    pub unsafe fn hipIpcCloseMemHandle(&self, devPtr: *mut ::core::ffi::c_void) -> hipError_t {
        unsafe {
            (self
                .hipIpcCloseMemHandle
                .as_ref()
                .expect("Expected function, got error."))(devPtr)
        }
    }
    pub unsafe fn hipGetErrorString(&self, hipError: hipError_t) -> *const ::core::ffi::c_char {
        unsafe {
            (self
                .hipGetErrorString
                .as_ref()
                .expect("Expected function, got error."))(hipError)
        }
    }
    pub unsafe fn hipStreamCreateWithPriority(
        &self,
        stream: *mut hipStream_t,
        flags: ::core::ffi::c_uint,
        priority: ::core::ffi::c_int,
    ) -> hipError_t {
        unsafe {
            (self
                .hipStreamCreateWithPriority
                .as_ref()
                .expect("Expected function, got error."))(stream, flags, priority)
        }
    }
    pub unsafe fn hipStreamQuery(&self, stream: hipStream_t) -> hipError_t {
        unsafe {
            (self
                .hipStreamQuery
                .as_ref()
                .expect("Expected function, got error."))(stream)
        }
    }
    pub unsafe fn hipStreamSynchronize(&self, stream: hipStream_t) -> hipError_t {
        unsafe {
            (self
                .hipStreamSynchronize
                .as_ref()
                .expect("Expected function, got error."))(stream)
        }
    }
    pub unsafe fn hipStreamWaitEvent(
        &self,
        stream: hipStream_t,
        event: hipEvent_t,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipStreamWaitEvent
                .as_ref()
                .expect("Expected function, got error."))(stream, event, flags)
        }
    }
    pub unsafe fn hipExtStreamCreateWithCUMask(
        &self,
        stream: *mut hipStream_t,
        cuMaskSize: u32,
        cuMask: *const u32,
    ) -> hipError_t {
        unsafe {
            (self
                .hipExtStreamCreateWithCUMask
                .as_ref()
                .expect("Expected function, got error."))(stream, cuMaskSize, cuMask)
        }
    }
    pub unsafe fn hipStreamWaitValue32(
        &self,
        stream: hipStream_t,
        ptr: *mut ::core::ffi::c_void,
        value: u32,
        flags: ::core::ffi::c_uint,
        mask: u32,
    ) -> hipError_t {
        unsafe {
            (self
                .hipStreamWaitValue32
                .as_ref()
                .expect("Expected function, got error."))(
                stream, ptr, value, flags, mask
            )
        }
    }
    pub unsafe fn hipStreamWaitValue64(
        &self,
        stream: hipStream_t,
        ptr: *mut ::core::ffi::c_void,
        value: u64,
        flags: ::core::ffi::c_uint,
        mask: u64,
    ) -> hipError_t {
        unsafe {
            (self
                .hipStreamWaitValue64
                .as_ref()
                .expect("Expected function, got error."))(
                stream, ptr, value, flags, mask
            )
        }
    }
    pub unsafe fn hipStreamWriteValue32(
        &self,
        stream: hipStream_t,
        ptr: *mut ::core::ffi::c_void,
        value: u32,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipStreamWriteValue32
                .as_ref()
                .expect("Expected function, got error."))(stream, ptr, value, flags)
        }
    }
    pub unsafe fn hipStreamWriteValue64(
        &self,
        stream: hipStream_t,
        ptr: *mut ::core::ffi::c_void,
        value: u64,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipStreamWriteValue64
                .as_ref()
                .expect("Expected function, got error."))(stream, ptr, value, flags)
        }
    }
    pub unsafe fn hipEventCreateWithFlags(
        &self,
        event: *mut hipEvent_t,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipEventCreateWithFlags
                .as_ref()
                .expect("Expected function, got error."))(event, flags)
        }
    }
    pub unsafe fn hipEventRecord(&self, event: hipEvent_t, stream: hipStream_t) -> hipError_t {
        unsafe {
            (self
                .hipEventRecord
                .as_ref()
                .expect("Expected function, got error."))(event, stream)
        }
    }
    pub unsafe fn hipEventDestroy(&self, event: hipEvent_t) -> hipError_t {
        unsafe {
            (self
                .hipEventDestroy
                .as_ref()
                .expect("Expected function, got error."))(event)
        }
    }
    pub unsafe fn hipEventElapsedTime(
        &self,
        ms: *mut f32,
        start: hipEvent_t,
        stop: hipEvent_t,
    ) -> hipError_t {
        unsafe {
            (self
                .hipEventElapsedTime
                .as_ref()
                .expect("Expected function, got error."))(ms, start, stop)
        }
    }
    pub unsafe fn hipEventQuery(&self, event: hipEvent_t) -> hipError_t {
        unsafe {
            (self
                .hipEventQuery
                .as_ref()
                .expect("Expected function, got error."))(event)
        }
    }
    pub unsafe fn hipMalloc(&self, ptr: *mut *mut ::core::ffi::c_void, size: usize) -> hipError_t {
        unsafe {
            (self
                .hipMalloc
                .as_ref()
                .expect("Expected function, got error."))(ptr, size)
        }
    }
    pub unsafe fn hipHostMalloc(
        &self,
        ptr: *mut *mut ::core::ffi::c_void,
        size: usize,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipHostMalloc
                .as_ref()
                .expect("Expected function, got error."))(ptr, size, flags)
        }
    }
    pub unsafe fn hipMallocManaged(
        &self,
        dev_ptr: *mut *mut ::core::ffi::c_void,
        size: usize,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMallocManaged
                .as_ref()
                .expect("Expected function, got error."))(dev_ptr, size, flags)
        }
    }
    pub unsafe fn hipMemPrefetchAsync(
        &self,
        dev_ptr: *const ::core::ffi::c_void,
        count: usize,
        device: ::core::ffi::c_int,
        stream: hipStream_t,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemPrefetchAsync
                .as_ref()
                .expect("Expected function, got error."))(dev_ptr, count, device, stream)
        }
    }
    pub unsafe fn hipMemAdvise(
        &self,
        dev_ptr: *const ::core::ffi::c_void,
        count: usize,
        advice: hipMemoryAdvise,
        device: ::core::ffi::c_int,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemAdvise
                .as_ref()
                .expect("Expected function, got error."))(dev_ptr, count, advice, device)
        }
    }
    pub unsafe fn hipHostGetDevicePointer(
        &self,
        devPtr: *mut *mut ::core::ffi::c_void,
        hstPtr: *mut ::core::ffi::c_void,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipHostGetDevicePointer
                .as_ref()
                .expect("Expected function, got error."))(devPtr, hstPtr, flags)
        }
    }
    pub unsafe fn hipHostRegister(
        &self,
        hostPtr: *mut ::core::ffi::c_void,
        sizeBytes: usize,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipHostRegister
                .as_ref()
                .expect("Expected function, got error."))(hostPtr, sizeBytes, flags)
        }
    }
    pub unsafe fn hipHostUnregister(&self, hostPtr: *mut ::core::ffi::c_void) -> hipError_t {
        unsafe {
            (self
                .hipHostUnregister
                .as_ref()
                .expect("Expected function, got error."))(hostPtr)
        }
    }
    pub unsafe fn hipFree(&self, ptr: *mut ::core::ffi::c_void) -> hipError_t {
        unsafe {
            (self
                .hipFree
                .as_ref()
                .expect("Expected function, got error."))(ptr)
        }
    }
    pub unsafe fn hipHostFree(&self, ptr: *mut ::core::ffi::c_void) -> hipError_t {
        unsafe {
            (self
                .hipHostFree
                .as_ref()
                .expect("Expected function, got error."))(ptr)
        }
    }
    pub unsafe fn hipModuleGetGlobal(
        &self,
        dptr: *mut hipDeviceptr_t,
        bytes: *mut usize,
        hmod: hipModule_t,
        name: *const ::core::ffi::c_char,
    ) -> hipError_t {
        unsafe {
            (self
                .hipModuleGetGlobal
                .as_ref()
                .expect("Expected function, got error."))(dptr, bytes, hmod, name)
        }
    }
    pub unsafe fn hipMemcpyAsync(
        &self,
        dst: *mut ::core::ffi::c_void,
        src: *const ::core::ffi::c_void,
        sizeBytes: usize,
        kind: hipMemcpyKind,
        stream: hipStream_t,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemcpyAsync
                .as_ref()
                .expect("Expected function, got error."))(
                dst, src, sizeBytes, kind, stream
            )
        }
    }
    pub unsafe fn hipMemsetD8Async(
        &self,
        dest: hipDeviceptr_t,
        value: ::core::ffi::c_uchar,
        count: usize,
        stream: hipStream_t,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemsetD8Async
                .as_ref()
                .expect("Expected function, got error."))(dest, value, count, stream)
        }
    }
    pub unsafe fn hipMemsetD16Async(
        &self,
        dest: hipDeviceptr_t,
        value: ::core::ffi::c_ushort,
        count: usize,
        stream: hipStream_t,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemsetD16Async
                .as_ref()
                .expect("Expected function, got error."))(dest, value, count, stream)
        }
    }
    pub unsafe fn hipMemsetD32Async(
        &self,
        dst: hipDeviceptr_t,
        value: ::core::ffi::c_int,
        count: usize,
        stream: hipStream_t,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemsetD32Async
                .as_ref()
                .expect("Expected function, got error."))(dst, value, count, stream)
        }
    }
    pub unsafe fn hipMemGetInfo(&self, free: *mut usize, total: *mut usize) -> hipError_t {
        unsafe {
            (self
                .hipMemGetInfo
                .as_ref()
                .expect("Expected function, got error."))(free, total)
        }
    }
    pub unsafe fn hipArrayDestroy(&self, array: hipArray_t) -> hipError_t {
        unsafe {
            (self
                .hipArrayDestroy
                .as_ref()
                .expect("Expected function, got error."))(array)
        }
    }
    pub unsafe fn hipArray3DCreate(
        &self,
        array: *mut hipArray_t,
        pAllocateArray: *const HIP_ARRAY3D_DESCRIPTOR,
    ) -> hipError_t {
        unsafe {
            (self
                .hipArray3DCreate
                .as_ref()
                .expect("Expected function, got error."))(array, pAllocateArray)
        }
    }
    pub unsafe fn hipDrvMemcpy3DAsync(
        &self,
        pCopy: *const HIP_MEMCPY3D,
        stream: hipStream_t,
    ) -> hipError_t {
        unsafe {
            (self
                .hipDrvMemcpy3DAsync
                .as_ref()
                .expect("Expected function, got error."))(pCopy, stream)
        }
    }
    pub unsafe fn hipDeviceCanAccessPeer(
        &self,
        canAccessPeer: *mut ::core::ffi::c_int,
        deviceId: ::core::ffi::c_int,
        peerDeviceId: ::core::ffi::c_int,
    ) -> hipError_t {
        unsafe {
            (self
                .hipDeviceCanAccessPeer
                .as_ref()
                .expect("Expected function, got error."))(
                canAccessPeer, deviceId, peerDeviceId
            )
        }
    }
    pub unsafe fn hipDeviceEnablePeerAccess(
        &self,
        peerDeviceId: ::core::ffi::c_int,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipDeviceEnablePeerAccess
                .as_ref()
                .expect("Expected function, got error."))(peerDeviceId, flags)
        }
    }
    pub unsafe fn hipModuleUnload(&self, module: hipModule_t) -> hipError_t {
        unsafe {
            (self
                .hipModuleUnload
                .as_ref()
                .expect("Expected function, got error."))(module)
        }
    }
    pub unsafe fn hipModuleGetFunction(
        &self,
        function: *mut hipFunction_t,
        module: hipModule_t,
        kname: *const ::core::ffi::c_char,
    ) -> hipError_t {
        unsafe {
            (self
                .hipModuleGetFunction
                .as_ref()
                .expect("Expected function, got error."))(function, module, kname)
        }
    }
    pub unsafe fn hipFuncGetAttribute(
        &self,
        value: *mut ::core::ffi::c_int,
        attrib: hipFunction_attribute,
        hfunc: hipFunction_t,
    ) -> hipError_t {
        unsafe {
            (self
                .hipFuncGetAttribute
                .as_ref()
                .expect("Expected function, got error."))(value, attrib, hfunc)
        }
    }
    pub unsafe fn hipModuleLoadData(
        &self,
        module: *mut hipModule_t,
        image: *const ::core::ffi::c_void,
    ) -> hipError_t {
        unsafe {
            (self
                .hipModuleLoadData
                .as_ref()
                .expect("Expected function, got error."))(module, image)
        }
    }
    pub unsafe fn hipModuleLaunchKernel(
        &self,
        f: hipFunction_t,
        gridDimX: ::core::ffi::c_uint,
        gridDimY: ::core::ffi::c_uint,
        gridDimZ: ::core::ffi::c_uint,
        blockDimX: ::core::ffi::c_uint,
        blockDimY: ::core::ffi::c_uint,
        blockDimZ: ::core::ffi::c_uint,
        sharedMemBytes: ::core::ffi::c_uint,
        stream: hipStream_t,
        kernelParams: *mut *mut ::core::ffi::c_void,
        extra: *mut *mut ::core::ffi::c_void,
    ) -> hipError_t {
        unsafe {
            (self
                .hipModuleLaunchKernel
                .as_ref()
                .expect("Expected function, got error."))(
                f,
                gridDimX,
                gridDimY,
                gridDimZ,
                blockDimX,
                blockDimY,
                blockDimZ,
                sharedMemBytes,
                stream,
                kernelParams,
                extra,
            )
        }
    }
    pub unsafe fn hipModuleLaunchCooperativeKernel(
        &self,
        f: hipFunction_t,
        gridDimX: ::core::ffi::c_uint,
        gridDimY: ::core::ffi::c_uint,
        gridDimZ: ::core::ffi::c_uint,
        blockDimX: ::core::ffi::c_uint,
        blockDimY: ::core::ffi::c_uint,
        blockDimZ: ::core::ffi::c_uint,
        sharedMemBytes: ::core::ffi::c_uint,
        stream: hipStream_t,
        kernelParams: *mut *mut ::core::ffi::c_void,
    ) -> hipError_t {
        unsafe {
            (self
                .hipModuleLaunchCooperativeKernel
                .as_ref()
                .expect("Expected function, got error."))(
                f,
                gridDimX,
                gridDimY,
                gridDimZ,
                blockDimX,
                blockDimY,
                blockDimZ,
                sharedMemBytes,
                stream,
                kernelParams,
            )
        }
    }
    pub unsafe fn hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
        &self,
        numBlocks: *mut ::core::ffi::c_int,
        f: hipFunction_t,
        blockSize: ::core::ffi::c_int,
        dynSharedMemPerBlk: usize,
    ) -> hipError_t {
        unsafe {
            (self
                .hipModuleOccupancyMaxActiveBlocksPerMultiprocessor
                .as_ref()
                .expect("Expected function, got error."))(
                numBlocks,
                f,
                blockSize,
                dynSharedMemPerBlk,
            )
        }
    }
    pub unsafe fn hipLaunchHostFunc(
        &self,
        stream: hipStream_t,
        fn_: hipHostFn_t,
        userData: *mut ::core::ffi::c_void,
    ) -> hipError_t {
        unsafe {
            (self
                .hipLaunchHostFunc
                .as_ref()
                .expect("Expected function, got error."))(stream, fn_, userData)
        }
    }
    pub unsafe fn hipTexObjectCreate(
        &self,
        pTexObject: *mut hipTextureObject_t,
        pResDesc: *const HIP_RESOURCE_DESC,
        pTexDesc: *const HIP_TEXTURE_DESC,
        pResViewDesc: *const HIP_RESOURCE_VIEW_DESC,
    ) -> hipError_t {
        unsafe {
            (self
                .hipTexObjectCreate
                .as_ref()
                .expect("Expected function, got error."))(
                pTexObject,
                pResDesc,
                pTexDesc,
                pResViewDesc,
            )
        }
    }
    pub unsafe fn hipTexObjectDestroy(&self, texObject: hipTextureObject_t) -> hipError_t {
        unsafe {
            (self
                .hipTexObjectDestroy
                .as_ref()
                .expect("Expected function, got error."))(texObject)
        }
    }
    pub unsafe fn hipGraphCreate(
        &self,
        pGraph: *mut hipGraph_t,
        flags: ::core::ffi::c_uint,
    ) -> hipError_t {
        unsafe {
            (self
                .hipGraphCreate
                .as_ref()
                .expect("Expected function, got error."))(pGraph, flags)
        }
    }
    pub unsafe fn hipGraphDestroy(&self, graph: hipGraph_t) -> hipError_t {
        unsafe {
            (self
                .hipGraphDestroy
                .as_ref()
                .expect("Expected function, got error."))(graph)
        }
    }
    pub unsafe fn hipGraphInstantiateWithFlags(
        &self,
        pGraphExec: *mut hipGraphExec_t,
        graph: hipGraph_t,
        flags: ::core::ffi::c_ulonglong,
    ) -> hipError_t {
        unsafe {
            (self
                .hipGraphInstantiateWithFlags
                .as_ref()
                .expect("Expected function, got error."))(pGraphExec, graph, flags)
        }
    }
    pub unsafe fn hipGraphLaunch(
        &self,
        graphExec: hipGraphExec_t,
        stream: hipStream_t,
    ) -> hipError_t {
        unsafe {
            (self
                .hipGraphLaunch
                .as_ref()
                .expect("Expected function, got error."))(graphExec, stream)
        }
    }
    pub unsafe fn hipGraphExecDestroy(&self, graphExec: hipGraphExec_t) -> hipError_t {
        unsafe {
            (self
                .hipGraphExecDestroy
                .as_ref()
                .expect("Expected function, got error."))(graphExec)
        }
    }
    pub unsafe fn hipGraphAddKernelNode(
        &self,
        pGraphNode: *mut hipGraphNode_t,
        graph: hipGraph_t,
        pDependencies: *const hipGraphNode_t,
        numDependencies: usize,
        pNodeParams: *const hipKernelNodeParams,
    ) -> hipError_t {
        unsafe {
            (self
                .hipGraphAddKernelNode
                .as_ref()
                .expect("Expected function, got error."))(
                pGraphNode,
                graph,
                pDependencies,
                numDependencies,
                pNodeParams,
            )
        }
    }
    pub unsafe fn hipGraphExecKernelNodeSetParams(
        &self,
        hGraphExec: hipGraphExec_t,
        node: hipGraphNode_t,
        pNodeParams: *const hipKernelNodeParams,
    ) -> hipError_t {
        unsafe {
            (self
                .hipGraphExecKernelNodeSetParams
                .as_ref()
                .expect("Expected function, got error."))(hGraphExec, node, pNodeParams)
        }
    }
    pub unsafe fn hipMemAddressFree(
        &self,
        devPtr: *mut ::core::ffi::c_void,
        size: usize,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemAddressFree
                .as_ref()
                .expect("Expected function, got error."))(devPtr, size)
        }
    }
    pub unsafe fn hipMemAddressReserve(
        &self,
        ptr: *mut *mut ::core::ffi::c_void,
        size: usize,
        alignment: usize,
        addr: *mut ::core::ffi::c_void,
        flags: ::core::ffi::c_ulonglong,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemAddressReserve
                .as_ref()
                .expect("Expected function, got error."))(
                ptr, size, alignment, addr, flags
            )
        }
    }
    pub unsafe fn hipMemCreate(
        &self,
        handle: *mut hipMemGenericAllocationHandle_t,
        size: usize,
        prop: *const hipMemAllocationProp,
        flags: ::core::ffi::c_ulonglong,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemCreate
                .as_ref()
                .expect("Expected function, got error."))(handle, size, prop, flags)
        }
    }
    pub unsafe fn hipMemExportToShareableHandle(
        &self,
        shareableHandle: *mut ::core::ffi::c_void,
        handle: hipMemGenericAllocationHandle_t,
        handleType: hipMemAllocationHandleType,
        flags: ::core::ffi::c_ulonglong,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemExportToShareableHandle
                .as_ref()
                .expect("Expected function, got error."))(
                shareableHandle,
                handle,
                handleType,
                flags,
            )
        }
    }
    pub unsafe fn hipMemImportFromShareableHandle(
        &self,
        handle: *mut hipMemGenericAllocationHandle_t,
        osHandle: *mut ::core::ffi::c_void,
        shHandleType: hipMemAllocationHandleType,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemImportFromShareableHandle
                .as_ref()
                .expect("Expected function, got error."))(handle, osHandle, shHandleType)
        }
    }
    pub unsafe fn hipMemMap(
        &self,
        ptr: *mut ::core::ffi::c_void,
        size: usize,
        offset: usize,
        handle: hipMemGenericAllocationHandle_t,
        flags: ::core::ffi::c_ulonglong,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemMap
                .as_ref()
                .expect("Expected function, got error."))(
                ptr, size, offset, handle, flags
            )
        }
    }
    pub unsafe fn hipMemRelease(&self, handle: hipMemGenericAllocationHandle_t) -> hipError_t {
        unsafe {
            (self
                .hipMemRelease
                .as_ref()
                .expect("Expected function, got error."))(handle)
        }
    }
    pub unsafe fn hipMemSetAccess(
        &self,
        ptr: *mut ::core::ffi::c_void,
        size: usize,
        desc: *const hipMemAccessDesc,
        count: usize,
    ) -> hipError_t {
        unsafe {
            (self
                .hipMemSetAccess
                .as_ref()
                .expect("Expected function, got error."))(ptr, size, desc, count)
        }
    }
    pub unsafe fn hipMemUnmap(&self, ptr: *mut ::core::ffi::c_void, size: usize) -> hipError_t {
        unsafe {
            (self
                .hipMemUnmap
                .as_ref()
                .expect("Expected function, got error."))(ptr, size)
        }
    }
    pub unsafe fn hipCreateSurfaceObject(
        &self,
        pSurfObject: *mut hipSurfaceObject_t,
        pResDesc: *const hipResourceDesc,
    ) -> hipError_t {
        unsafe {
            (self
                .hipCreateSurfaceObject
                .as_ref()
                .expect("Expected function, got error."))(pSurfObject, pResDesc)
        }
    }
    pub unsafe fn hipDestroySurfaceObject(&self, surfaceObject: hipSurfaceObject_t) -> hipError_t {
        unsafe {
            (self
                .hipDestroySurfaceObject
                .as_ref()
                .expect("Expected function, got error."))(surfaceObject)
        }
    }
}
