/* Allocation through the host's allocator, and growable arrays. Failure is NULL or false. */
#ifndef VN_BASE_MEMORY_H
#define VN_BASE_MEMORY_H

#include <vernier/status.h>

/* Zeroed. A count of 0 still gives a block. */
void *vn_alloc(const vn_allocator *mem, size_t count, size_t size);
void vn_free(const vn_allocator *mem, const void *block);
void *vn_duplicate(const vn_allocator *mem, const void *source, size_t count, size_t size);
char *vn_copy_text(const vn_allocator *mem, const char *text);
char *vn_copy_span(const vn_allocator *mem, const char *text, size_t length);

/* Points `pointer` at `count` zeroed items and tells whether that worked. */
#define vn_new(mem, pointer, count) (((pointer) = vn_alloc(mem, count, sizeof *(pointer))) != NULL)

#define VN_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
typedef VN_ARRAY(uint32_t) vn_u32_array;
typedef VN_ARRAY(float) vn_float_array;
typedef VN_ARRAY(double) vn_double_array;
typedef VN_ARRAY(char) vn_char_array;
typedef VN_ARRAY(char *) vn_text_array; /* owns its strings */

/* Returns the larger block, or `items` with `capacity` unchanged. */
void *vn_grow(const vn_allocator *mem, void *items, size_t *capacity, size_t needed, size_t size);

#define vn_reserve(mem, array, needed)                                                             \
    ((needed) <= (array)->capacity ||                                                              \
     ((array)->items =                                                                             \
          vn_grow(mem, (array)->items, &(array)->capacity, needed, sizeof *(array)->items),        \
      (needed) <= (array)->capacity))
#define vn_push(mem, array, ...)                                                                   \
    (vn_reserve(mem, array, (array)->count + 1) &&                                                 \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))
#define vn_append(mem, array, source, n)                                                           \
    ((n) == 0 || (vn_reserve(mem, array, (array)->count + (n)) &&                                  \
                  (memcpy((array)->items + (array)->count, source, (n) * sizeof *(array)->items),  \
                   (array)->count += (n))))
/* NULL for an empty array. */
#define vn_last(array)                                                                             \
    ((array)->items && (array)->count ? &(array)->items[(array)->count - 1] : NULL)
/* Hands the items to the caller and leaves the array empty. */
#define vn_take(array) vn_take_items((array)->items, array, sizeof *(array))
void *vn_take_items(void *items, void *array, size_t array_size);

bool vn_push_text(const vn_allocator *mem, vn_text_array *texts, const char *text);
void vn_free_texts(const vn_allocator *mem, char **texts, size_t count);

#endif
