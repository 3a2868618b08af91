/* Modules: shared libraries that are loaded when they are first needed. */
#ifndef VN_PLATFORM_MODULES_H
#define VN_PLATFORM_MODULES_H

#include <stdbool.h>
#include <stddef.h>

/* The address of a symbol, or NULL if the module is not installed. The module stays loaded. */
const void *vn_module_symbol(const char *file_name, const char *symbol);

/* `relative` as seen from the folder of the calling library. False if that is unknown or too long.
 */
bool vn_path_beside_module(const char *relative, char *path, size_t size);

#endif
