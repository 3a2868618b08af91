/* Failing with a message, and copying structs that carry their own size. */
#ifndef VN_BASE_ERROR_H
#define VN_BASE_ERROR_H

#include <vernier/status.h>

/* Exported for Vernier's other libraries, but not part of the public API. */
#define VN_SHARED VN_API
#define VN_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define VN_COUNT(array) (sizeof(array) / sizeof *(array))

#define VN_TRY(call)                                                                               \
    do {                                                                                           \
        vn_status tried_ = (call);                                                                 \
        if (tried_ != VN_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

void vn_error_set(vn_error *err, vn_status status, const char *format, ...) VN_PRINTF(3);
/* Puts "context: " before the message that is already there. */
void vn_error_prefix(vn_error *err, const char *format, ...) VN_PRINTF(2);

/* Macros, so that static analysis sees which status comes back. */
#define vn_fail(err, status, ...) (vn_error_set(err, status, __VA_ARGS__), (vn_status)(status))
#define vn_fail_memory(err) vn_fail(err, VN_OUT_OF_MEMORY, "not enough memory")
#define VN_REQUIRE(pointers, err)                                                                  \
    do {                                                                                           \
        if (!(pointers))                                                                           \
            return vn_fail(err, VN_BAD_ARGUMENT, "%s: a required argument is NULL", __func__);     \
    } while (0)

/* Copies a caller's struct, or NULL, into ours; fields that the caller lacks become zero. */
vn_status vn_sized_read(void *ours, size_t our_size, const void *theirs, vn_error *err);
/* Copies as much of our struct as the caller's has room for. */
vn_status vn_sized_write(void *theirs, const void *ours, size_t our_size, vn_error *err);

#endif
