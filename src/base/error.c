#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void vn_error_set(vn_error *err, vn_status status, const char *format, ...)
{
    if (!err)
        return;
    va_list arguments;
    va_start(arguments, format);
    err->status = status;
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
}

void vn_error_prefix(vn_error *err, const char *format, ...)
{
    if (!err)
        return;
    vn_error cause = *err;
    char context[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    size_t length = strlen(context);
    bool named_already =
        strncmp(cause.message, context, length) == 0 && cause.message[length] == ':';
    if (!named_already)
        vn_error_set(err, cause.status, "%s: %s", context, cause.message);
}

static vn_status checked_size(const void *theirs, size_t our_size, uint64_t *size, vn_error *err)
{
    memcpy(size, theirs, sizeof *size);
    if (*size < sizeof *size || *size > our_size)
        return vn_fail(err, VN_BAD_ARGUMENT, "struct_size is unset, or from a newer Vernier");
    return VN_OK;
}

vn_status vn_sized_read(void *ours, size_t our_size, const void *theirs, vn_error *err)
{
    memset(ours, 0, our_size);
    if (!theirs)
        return VN_OK;
    uint64_t size;
    VN_TRY(checked_size(theirs, our_size, &size, err));
    memcpy(ours, theirs, size);
    return VN_OK;
}

vn_status vn_sized_write(void *theirs, const void *ours, size_t our_size, vn_error *err)
{
    VN_REQUIRE(theirs, err);
    uint64_t size;
    VN_TRY(checked_size(theirs, our_size, &size, err));
    memcpy(theirs, ours, size);
    memcpy(theirs, &size, sizeof size);
    return VN_OK;
}
