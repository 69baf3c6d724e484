/* A part of bench.c: frames all the way from a file to their scaled copies. */

/* halve(texture, to): a thread for each pixel, in a grid of whole rows. */
static const char halve_ptx[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
    ".visible .entry halve(.param .u64 texture, .param .u64 to) { .reg .b64 h, at; .reg .b32 x, y, n, p, d<4>; .reg .f32 u, v;\n"
    "ld.param.u64 h, [texture]; ld.param.u64 at, [to]; mov.u32 x, %tid.x; mov.u32 y, %ctaid.x; mov.u32 n, %ntid.x;\n"
    "cvt.rn.f32.u32 u, x; cvt.rn.f32.u32 v, y; fma.rn.f32 u, u, 2.0, 1.0; fma.rn.f32 v, v, 2.0, 1.0;\n"
    "tex.2d.v4.u32.f32 {d0, d1, d2, d3}, [h, {u, v}]; mad.lo.u32 p, y, n, x; mad.wide.u32 at, p, 1, at; st.global.u8 [at], d0; }\n";

typedef struct {
    CUmemoryPool pool;
    CUfunction halve;
    struct { CUstream stream; CUarray array; CUtexObject texture; CUdeviceptr small; } lanes[STREAMS];
    uint8_t *results;
} Pipeline;

static void prepare_pipeline(Pipeline *p, size_t small_bytes) {
    CUmodule module;
    MUST(cu.cuModuleLoadData(&module, halve_ptx) ?: cu.cuModuleGetFunction(&p->halve, module, "halve"));
    MUST(cu.cuMemHostAlloc((void **)&p->results, small_bytes * plan.frames, 0));
    p->pool = pinned_pool();
    for (__typeof__(&p->lanes[0]) lane = p->lanes; lane < p->lanes + STREAMS; lane++) {
        lane->stream = new_stream();
        MUST(cu.cuArrayCreate(&lane->array, &(CUDA_ARRAY_DESCRIPTOR){plan.width, plan.height, CU_AD_FORMAT_UNSIGNED_INT8, 1}));
        MUST(cu.cuTexObjectCreate(&lane->texture, &(CUDA_RESOURCE_DESC){CU_RESOURCE_TYPE_ARRAY, {{lane->array}}},
                                  &(CUDA_TEXTURE_DESC){.filterMode = CU_TR_FILTER_MODE_LINEAR, .flags = CU_TRSF_READ_AS_INTEGER}, NULL));
        MUST(cu.cuMemAlloc(&lane->small, small_bytes));
    }
}

static void run_pipeline(Pipeline *p, int file, size_t bytes) {
    for (int i = 0; i < plan.frames; i++) {
        __typeof__(&p->lanes[0]) lane = &p->lanes[i % STREAMS];
        CUdeviceptr frame;
        /* The host may write a pool's memory only once the stream has reached the allocation. */
        MUST(cu.cuMemAllocFromPoolAsync(&frame, bytes, p->pool, lane->stream) ?: cu.cuStreamSynchronize(lane->stream));
        MUST(pread(file, (void *)frame, bytes, i * bytes) != (ssize_t)bytes);
        MUST(cu.cuMemcpy2DAsync(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = (void *)frame, .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                                                 .dstArray = lane->array, .WidthInBytes = plan.width, .Height = plan.height}, lane->stream));
        MUST(cu.cuMemFreeAsync(frame, lane->stream));
        MUST(cu.cuLaunchKernel(p->halve, plan.height / 2, 1, 1, plan.width / 2, 1, 1, 0, lane->stream, (void *[]){&lane->texture, &lane->small}, NULL));
        MUST(cu.cuMemcpyDtoHAsync(p->results + i * bytes / 4, lane->small, bytes / 4, lane->stream));
    }
    MUST(cu.cuCtxSynchronize());
}

static uint8_t shade(size_t frame, size_t x, size_t y) { return (frame * 5 + x * 3 + y * 7) % 64 * 4; }

/* Each 8-bit frame is read from a file into a pinned pool, uploaded, scaled to half its size, and read back. */
static void frame_pipeline(void) {
    static Pipeline pipelines[2];
    size_t bytes = plan.width * plan.height, row = plan.width / 2;
    FILE *file = tmpfile();
    MUST(!file);
    for (size_t i = 0; i < bytes * plan.frames; i++) putc(shade(i / bytes, i % plan.width, i % bytes / plan.width), file);
    MUST(fflush(file));
    EACH_SIDE prepare_pipeline(&pipelines[side], bytes / 4);
    MEASURE(1, run_pipeline(&pipelines[side], fileno(file), bytes));
    report_time("frames from a file, scaled and read back", 1e6, "ms");
    for (size_t i = 0; i < bytes / 4 * plan.frames; i++) {
        size_t frame = i / (bytes / 4), x = i % row * 2, y = i % (bytes / 4) / row * 2;
        int mean = (shade(frame, x, y) + shade(frame, x + 1, y) + shade(frame, x, y + 1) + shade(frame, x + 1, y + 1)) / 4;
        EACH_SIDE MUST(pipelines[side].results[i] != mean);
    }
    fclose(file);
}
