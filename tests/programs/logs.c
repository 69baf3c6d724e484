/* The log of failures, as CUDA's manual describes it. The argument is a file to write. */
#include "expect.h"

static char text[25600], heard[300];
static int times_heard;

static void fail(int times) {
    while (times--) EXPECT(CUDA_ERROR_INVALID_DEVICE, cuDeviceGet(&(CUdevice){0}, 1000 + times));
}

static int lines_since(CUlogIterator *position, size_t room) {
    size_t size = room;
    int lines = 0;
    memset(text, 'x', sizeof text);
    OK(cuLogsDumpToMemory(position, text, &size, 0));
    ASSERT(size < room && size == strlen(text) && (room == sizeof text || text[room] == 'x'));
    for (size_t i = 0; i < size; i++) lines += text[i] == '\n';
    return lines;
}

static void listen_to(void *data, CUlogLevel level, char *message, size_t length) {
    ASSERT(data == heard && level == CU_LOG_LEVEL_ERROR && length == strlen(message));
    strcpy(heard, message), times_heard++;
    fail(1);
}

int main(int argc, char **argv) {
    CUlogIterator position, copy;
    CUlogsCallbackHandle callback;
    size_t size = sizeof text;
    OK(cuLogsCurrent(&position, 0));
    OK(cuInit(0));
    ASSERT(lines_since(&position, sizeof text) == 0);
    fail(2), copy = position;
    ASSERT(lines_since(&position, sizeof text) == 2 && strstr(text, "[E][cuDeviceGet] ") && strstr(text, "1001"));
    ASSERT(lines_since(&position, sizeof text) == 0 && lines_since(NULL, sizeof text) == 2);
    OK(cuLogsDumpToFile(&copy, argv[1], 0));
    fail(1);
    OK(cuLogsDumpToFile(&copy, argv[1], 0));

    fail(500), copy = position;
    ASSERT(lines_since(&position, sizeof text) == 100 && strstr(text, "dropped") && strstr(text, "1098") && !strstr(text, "1099"));
    for (size_t room = 1; room < 400; room++) lines_since(&(CUlogIterator){copy}, room);
    ASSERT(strstr(text, "dropped") && strstr(text, "1000"));

    OK(cuLogsRegisterCallback(listen_to, heard, &callback));
    fail(1);
    ASSERT(times_heard == 1 && strstr(heard, "1000"));
    OK(cuLogsUnregisterCallback(callback));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuLogsUnregisterCallback(callback));
    ASSERT(times_heard == 1);

    copy = position;
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuLogsRegisterCallback(NULL, NULL, &callback));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuLogsCurrent(NULL, 0));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuLogsDumpToMemory(&position, NULL, &size, 0));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuLogsDumpToMemory(&position, text, NULL, 0));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuLogsDumpToFile(&position, "/", 0));
    ASSERT(position == copy && size == sizeof text);
    return 0;
}
