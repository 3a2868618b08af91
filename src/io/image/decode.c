/* Decoding PNG and JPEG to 8-bit RGBA, as the first bytes tell. JPEG goes to TurboJPEG, and PNG to
   png.c. */
#include "io/image/image.h"

#include <turbojpeg.h>

vn_status vn_allocate_image(const vn_allocator *mem, uint32_t width, uint32_t height,
                            vn_image_data *out, vn_error *err)
{
    VN_TRY(vn_check_image_size(width, height, err));
    *out = (vn_image_data){width, height, vn_alloc(mem, (size_t)width * height, 4)};
    return out->pixels ? VN_OK : vn_fail_memory(err);
}

static vn_status fail_jpeg(tjhandle jpeg, vn_error *err)
{
    return vn_fail(err, VN_BAD_FILE, "bad JPEG: %s", tjGetErrorStr2(jpeg));
}

static vn_status read_jpeg(tjhandle jpeg, const vn_allocator *mem, const void *bytes, size_t size,
                           vn_image_data *out, vn_error *err)
{
    int width = 0, height = 0, subsampling, color_space;
    int failed =
        tjDecompressHeader3(jpeg, bytes, size, &width, &height, &subsampling, &color_space);
    if (failed)
        return fail_jpeg(jpeg, err);
    VN_TRY(vn_allocate_image(mem, (uint32_t)width, (uint32_t)height, out, err));
    /* A file that is cut short is only a warning to TurboJPEG, and endless scans are no fault. */
    int flags = TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS;
    failed = tjDecompress2(jpeg, bytes, size, (unsigned char *)out->pixels, width, 0, height,
                           TJPF_RGBA, flags);
    return failed ? fail_jpeg(jpeg, err) : VN_OK;
}

static vn_status decode_jpeg(const vn_allocator *mem, const void *bytes, size_t size,
                             vn_image_data *out, vn_error *err)
{
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg)
        return vn_fail_memory(err);
    vn_status status = read_jpeg(jpeg, mem, bytes, size, out, err);
    tjDestroy(jpeg);
    return status;
}

vn_status vn_decode_image(const vn_allocator *mem, const void *bytes, size_t size,
                          vn_image_data *out, vn_error *err)
{
    bool is_png = size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0;
    bool is_jpeg = size >= 2 && memcmp(bytes, "\xff\xd8", 2) == 0;
    if (!is_png && !is_jpeg)
        return vn_fail(err, VN_UNSUPPORTED, "the image is neither PNG nor JPEG");
    vn_image_data image = {0};
    vn_status status = is_png ? vn_decode_png(mem, bytes, size, &image, err)
                              : decode_jpeg(mem, bytes, size, &image, err);
    if (status)
        vn_free(mem, image.pixels);
    else
        *out = image;
    return status;
}
