/* Green contexts, which have a part of a GPU's multiprocessors. Counts are relative to the GPU's own. */
#include "graph.h"

#define SM CU_DEV_RESOURCE_TYPE_SM
#define LEAST whole().sm.minSmPartitionSize

static CUdevResource whole(void) {
    CUdevResource resource = {0};
    MUST(cuDeviceGetDevResource(0, &resource, SM));
    return resource;
}

static CUgreenCtx new_green(CUdevResource *part) {
    CUdevResource all = whole();
    CUdevResourceDesc description;
    CUgreenCtx green;
    MUST(cuDevSmResourceSplitByCount(part, &(unsigned){1}, &all, NULL, 0, LEAST) ?: cuDevResourceGenerateDesc(&description, part, 1));
    MUST(cuGreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
    return green;
}

CASE(resources) {
    CUdevResource all = whole(), parts[200], rest, other[2];
    CUdevResourceDesc description;
    CUgreenCtx green;
    unsigned count = 0;
    FACT("the device's", all.type == SM && all.sm.smCount == device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
    QUERY("a context's", cuCtxGetDevResource(primary, &rest, SM), yes_no(rest.sm.smCount == all.sm.smCount));
    CHECK("no type", cuDeviceGetDevResource(0, &rest, 0));
    CHECK("an unknown type", cuDeviceGetDevResource(0, &rest, 7));
    CHECK("an unknown device", cuDeviceGetDevResource(99, &rest, SM));
    CHECK("no context", cuCtxGetDevResource(NULL, &rest, SM));
    QUERY("count the parts", cuDevSmResourceSplitByCount(NULL, &count, &all, NULL, 0, LEAST), yes_no(count > 1 && count * LEAST <= all.sm.smCount));
    count = 2;
    QUERY("two parts", cuDevSmResourceSplitByCount(parts, &count, &all, &rest, 0, LEAST), fmt("%u of %u, and all but %u", count, parts[1].sm.smCount / LEAST, (all.sm.smCount - rest.sm.smCount) / LEAST));
    CHECK("split a part", cuDevSmResourceSplitByCount(other, &(unsigned){1}, parts, NULL, 0, LEAST));
    MUST(cuDevSmResourceSplitByCount(other, &(unsigned){1}, &all, &rest, 0, LEAST));
    CHECK("split the rest", cuDevSmResourceSplitByCount(other, &(unsigned){1}, &rest, NULL, 0, LEAST));
    QUERY("parts of none", cuDevSmResourceSplitByCount(other, &(unsigned){1}, &all, NULL, 0, 0), yes_no(other->sm.smCount > 0));
    CHECK("too large a part", cuDevSmResourceSplitByCount(other, &(unsigned){1}, &all, NULL, 0, all.sm.smCount + 1));
    CHECK("no parts", cuDevSmResourceSplitByCount(other, &(unsigned){0}, &all, NULL, 0, LEAST));
    CHECK("flags", cuDevSmResourceSplitByCount(other, &(unsigned){1}, &all, NULL, 8, LEAST));
    CHECK("split zeroes", cuDevSmResourceSplitByCount(other, &(unsigned){1}, &(CUdevResource){0}, NULL, 0, LEAST));
    QUERY("one part of all", cuDevSmResourceSplitByCount(other, &(unsigned){1}, &all, other + 1, 0, all.sm.smCount), fmt("the rest has type %d", other[1].type));
    CHECK("describe all", cuDevResourceGenerateDesc(&description, &all, 1));
    CHECK("describe one twice", cuDevResourceGenerateDesc(&description, (CUdevResource[]){parts[0], parts[0]}, 2));
    CHECK("describe two splits", cuDevResourceGenerateDesc(&description, (CUdevResource[]){parts[0], other[0]}, 2));
    MUST(cuDevResourceGenerateDesc(&description, parts, 2));
    CHECK("no flags", cuGreenCtxCreate(&green, description, 0, 0));
    CHECK("on an unknown device", cuGreenCtxCreate(&green, description, 99, 1));
    QUERY("of two parts", cuGreenCtxCreate(&green, description, 0, 1) ?: cuGreenCtxGetDevResource(green, &rest, SM), num(rest.sm.smCount / LEAST));
    QUERY("which can be split", cuDevSmResourceSplitByCount(NULL, &count, &rest, NULL, 0, LEAST), num(count));
    CHECK("destroy", cuGreenCtxDestroy(green));
    CHECK("destroy null", cuGreenCtxDestroy(NULL));
}

CASE(streams) {
    CUdevResource part;
    CUgreenCtx green = new_green(&part), found;
    CUfunction kernel = new_function(basic_ptx, "scale_add");
    CUdeviceptr word = new_device(8);
    CUstream s, plain = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent event = new_event(0);
    CUcontext context, own;
    unsigned long long id, other_id;
    MUST(cuCtxFromGreenCtx(&own, green));
#define WHOSE(context) (context == primary ? "primary" : context == own ? "green" : context ? "another" : "none")
    CHECK("a blocking stream", cuGreenCtxStreamCreate(&s, green, 0, 0));
    MUST(cuGreenCtxStreamCreate(&s, green, CU_STREAM_NON_BLOCKING, 0));
    QUERY("its green context", cuStreamGetGreenCtx(s, &found), yes_no(found == green));
    QUERY("a plain stream's", cuStreamGetGreenCtx(plain, &found), yes_no(found != NULL));
    QUERY("its context", cuStreamGetCtx(s, &context), WHOSE(context));
    QUERY("both", cuStreamGetCtx_v2(s, &context, &found), fmt("%s, %s", WHOSE(context), yes_no(found == green)));
    QUERY("its id", cuGreenCtxGetId(green, &id) ?: cuCtxGetId(own, &other_id), yes_no(id == other_id));
    QUERY("and the primary's", cuCtxGetId(primary, &other_id), yes_no(id == other_id));
    CHECK("the id of none", cuGreenCtxGetId(NULL, &id));
    QUERY("a launch", cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, s, word_kernel(kernel, word, 5).kernelParams, NULL) ?: cuStreamSynchronize(s), num(device_word(word)));
    BLOCKS("the primary context waits", s, cuCtxSynchronize());
    gate_close(s);
    CHECK("an event for its streams", cuGreenCtxRecordEvent(green, event) ?: cuEventQuery(event));
    gate_open(), cuStreamSynchronize(s), gate_close(plain);
    CHECK("but not for others", cuGreenCtxRecordEvent(green, event) ?: cuEventSynchronize(event) ?: gate.passed);
    MUST(cuEventRecord(event, plain) ?: cuGreenCtxWaitEvent(green, event) ?: cuMemsetD32Async(word, 1, 1, s));
    usleep(50000);
    CHECK("its streams wait", cuStreamQuery(s));
    gate_open();
    CHECK("and go on", cuStreamSynchronize(s) ?: cuStreamDestroy(s));

    MUST(cuCtxSetCurrent(own));
    QUERY("current", cuCtxGetCurrent(&context), WHOSE(context));
    QUERY("the context's part", cuCtxGetDevResource(own, &part, SM), num(part.sm.smCount / LEAST));
    QUERY("a new stream", cuStreamCreate(&s, 0) ?: cuStreamGetGreenCtx(s, &found), yes_no(found == green));
    QUERY("the default stream", cuStreamGetGreenCtx(NULL, &found), yes_no(found == green));
    QUERY("a launch there", cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, word_kernel(kernel, word, 5).kernelParams, NULL), num(device_word(word)));
    gate_close(plain);
    QUERY("its wait leaves others", cuCtxSynchronize(), yes_no(!gate.passed));
    gate.open = 1;
    MUST(cuMemAlloc(&word, 4) ?: cuStreamDestroy(s));
    QUERY("whose memory", cuPointerGetAttribute(&context, CU_POINTER_ATTRIBUTE_CONTEXT, word), WHOSE(context));
    CHECK("destroy it as a context", cuCtxDestroy(own));
    MUST(cuCtxSetCurrent(primary));
    CHECK("destroy", cuGreenCtxDestroy(green));
    CHECK("its memory stays", cuMemFree(word));
}
