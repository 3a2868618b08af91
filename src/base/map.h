/* A hash map from 64-bit keys to indices. A zeroed map is empty. */
#ifndef VN_BASE_MAP_H
#define VN_BASE_MAP_H

#include "base/memory.h"
#include "base/vec.h"

#define VN_NONE UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t value, used;
} vn_map_entry;

typedef struct {
    vn_map_entry *entries;
    size_t count, capacity;
} vn_map;

/* VN_NONE for a key that is not there. */
uint32_t vn_map_get(const vn_map *map, uint64_t key);
/* The key's value, which starts as VN_NONE; valid until the next insertion. NULL without memory. */
uint32_t *vn_map_slot(const vn_allocator *mem, vn_map *map, uint64_t key);
/* For a key that is there. It cannot fail. */
void vn_map_update(vn_map *map, uint64_t key, uint32_t value);
void vn_map_free(const vn_allocator *mem, vn_map *map);

/* A bijection that spreads every bit (the SplitMix64 finaliser). */
static inline uint64_t vn_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

uint64_t vn_hash_bytes(const void *bytes, size_t size);

/* Equal for equal coordinates, -0 and 0 included. */
static inline uint64_t vn_hash_point(vn_vec3 point)
{
    uint64_t hash = 1;
    for (int axis = 0; axis < 3; axis++) {
        double value = point.at[axis] + 0.0;
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = vn_mix(hash ^ bits) + 1;
    }
    return hash;
}

/* The same for both directions of an edge. */
static inline uint64_t vn_edge_key(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

#endif
