#include "io/file.h"

#include <vernier/io.h>

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static vn_status fail_errno(vn_error *err, const char *doing)
{
    char text[128];
    return vn_fail(err, VN_IO_ERROR, "%s: %s", doing, strerror_r(errno, text, sizeof text));
}

vn_status vn_open_input(const char *path, FILE **stream, size_t *size, vn_error *err)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return fail_errno(err, "cannot open");
    if (!S_ISREG(info.st_mode))
        return vn_fail(err, VN_IO_ERROR, "cannot open: not a regular file");
    *size = (size_t)info.st_size;
    *stream = fopen(path, "rbe");
    return *stream ? VN_OK : fail_errno(err, "cannot open");
}

vn_status vn_read_file(const vn_allocator *mem, const char *path, vn_file *out, vn_error *err)
{
    FILE *stream;
    vn_file file;
    VN_TRY(vn_open_input(path, &stream, &file.size, err));
    vn_status status = !vn_new(mem, file.bytes, file.size + 1) ? vn_fail_memory(err)
                       : fread(file.bytes, 1, file.size, stream) != file.size
                           ? fail_errno(err, "cannot read")
                           : VN_OK;
    fclose(stream);
    if (status)
        vn_free(mem, file.bytes);
    else
        *out = file;
    return status;
}

static vn_status decode_utf16(const vn_allocator *mem, vn_file *file, vn_error *err)
{
    size_t room = file->size * 2;
    char *from = file->bytes, *text;
    if (!vn_new(mem, text, room + 1))
        return vn_fail_memory(err);
    char *to = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool opened = (intptr_t)converter != -1;
    bool decoded = opened && iconv(converter, &from, &file->size, &to, &room) != (size_t)-1;
    if (opened)
        iconv_close(converter);
    vn_free(mem, file->bytes);
    *file = (vn_file){text, (size_t)(to - text)};
    return decoded ? VN_OK : vn_fail(err, VN_BAD_FILE, "its UTF-16 is damaged or cut short");
}

vn_status vn_read_text(const vn_allocator *mem, const char *path, vn_file *out, vn_error *err)
{
    vn_file file;
    VN_TRY(vn_read_file(mem, path, &file, err));
    vn_status status = VN_OK;
    if (vn_is_utf16(file.bytes)) {
        status = decode_utf16(mem, &file, err);
    } else if (strncmp(file.bytes, "\xef\xbb\xbf", 3) == 0) {
        file.size -= 3;
        memmove(file.bytes, file.bytes + 3, file.size + 1);
    }
    if (!status && strlen(file.bytes) != file.size)
        status =
            vn_fail(err, VN_BAD_FILE,
                    "byte %zu is zero: this is not text, or is UTF-16 without a byte-order mark",
                    strlen(file.bytes));
    if (status)
        vn_free(mem, file.bytes);
    else
        *out = file;
    return status;
}

const char *vn_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

vn_status vn_path_beside(const char *beside, const char *relative, char out[PATH_MAX],
                         vn_error *err)
{
    const char *slash = strrchr(beside, '/');
    int folder = slash && relative[0] != '/' ? (int)(slash + 1 - beside) : 0;
    if (snprintf(out, PATH_MAX, "%.*s%s", folder, beside, relative) >= PATH_MAX)
        return vn_fail(err, VN_OUT_OF_RANGE, "the path is too long");
    for (char *at = out + folder; (at = strchr(at, '\\'));) /* as Windows writes them */
        *at = '/';
    return VN_OK;
}

static vn_status check_inside(const char *model_path, const char *path, vn_error *err)
{
    char beside[PATH_MAX], folder[PATH_MAX], target[PATH_MAX];
    VN_TRY(vn_path_beside(model_path, ".", beside, err));
    if (!realpath(beside, folder) || !realpath(path, target))
        return fail_errno(err, "cannot open");
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(folder, target, length) != 0 || target[length] != '/')
        return vn_fail(err, VN_BAD_FILE,
                       "it is outside the model's folder; --allow-outside permits that");
    return VN_OK;
}

vn_status vn_read_resource(const vn_allocator *mem, const char *model_path, const char *name,
                           bool anywhere, vn_file *out, vn_error *err)
{
    char path[PATH_MAX];
    vn_status status = strstr(name, "://") ? vn_fail(err, VN_UNSUPPORTED, "URLs are never fetched")
                                           : vn_path_beside(model_path, name, path, err);
    if (!status && !anywhere)
        status = check_inside(model_path, path, err);
    if (!status)
        status = vn_read_file(mem, path, out, err);
    if (status)
        vn_error_prefix(err, "'%.200s'", name);
    return status;
}

vn_status vn_output_open(vn_output *output, const char *path, vn_error *err)
{
    *output = (vn_output){.path = path};
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode)) {
        output->stream = fopen(path, "wbe"); /* a pipe or a device cannot be replaced */
    } else {
        errno = EEXIST;
        for (int attempt = 0; !output->stream && errno == EEXIST; attempt++) {
            snprintf(output->temporary, sizeof output->temporary, "%.4000s.%ld-%d.part", path,
                     (long)getpid(), attempt);
            output->stream = fopen(output->temporary, "w+bxe");
        }
    }
    if (output->stream)
        return VN_OK;
    vn_status status = fail_errno(err, "cannot write");
    vn_error_prefix(err, "%s", path);
    return status;
}

void vn_output_start_saving(const vn_output *output)
{
    posix_fadvise(fileno(output->stream), 0, 0, POSIX_FADV_DONTNEED);
}

vn_status vn_output_close(vn_output *output, vn_status status, vn_error *err)
{
    bool replacing = output->temporary[0];
    bool written = fflush(output->stream) == 0 && !ferror(output->stream) &&
                   (!replacing || fsync(fileno(output->stream)) == 0);
    written &= fclose(output->stream) == 0;
    if (!status && (!written || (replacing && rename(output->temporary, output->path) != 0))) {
        status = fail_errno(err, "cannot write");
        vn_error_prefix(err, "%s", output->path);
    }
    if (status && replacing)
        unlink(output->temporary);
    return status;
}

vn_status vn_write_file(const char *path, const void *bytes, size_t size, vn_error *err)
{
    VN_REQUIRE(path && bytes, err);
    vn_output output;
    VN_TRY(vn_output_open(&output, path, err));
    fwrite(bytes, 1, size, output.stream);
    return vn_output_close(&output, VN_OK, err);
}
