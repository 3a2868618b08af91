/* Modules, on POSIX. They are looked for on the run path of the library that asks. */
#include "platform/modules.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

const void *vn_module_symbol(const char *file_name, const char *symbol)
{
    void *module = dlopen(file_name, RTLD_NOW | RTLD_NODELETE);
    if (!module)
        return NULL;
    const void *address = dlsym(module, symbol);
    dlclose(module);
    return address;
}

bool vn_path_beside_module(const char *relative, char *path, size_t size)
{
    static const char inside = 0; /* each library links its own copy of this file */
    Dl_info module;
    const char *slash = dladdr(&inside, &module) ? strrchr(module.dli_fname, '/') : NULL;
    if (!slash)
        return false;
    int folder_length = (int)(slash - module.dli_fname);
    int length = snprintf(path, size, "%.*s/%s", folder_length, module.dli_fname, relative);
    return length > 0 && (size_t)length < size;
}
