/* Each object has integer sums, and a histogram of which only the bins in use are stored. A bin's
   number comes from the bits of the size as a double: its exponent and the first nine bits of its
   fraction. So bins are 0.2% wide, and their middles are within 0.1%. */
#include "query/deviation/tally.h"

#include "base/sort.h"

#define LINEAR_END 0x1p-11 /* metres below which all bins are equally wide */
#define FINE_END 1024      /* metres below which squares are summed in full */
enum { FIRST_EXPONENT = 1023 - 11, DROPPED_BITS = 52 - 9, RECENT_BINS = 1 << 14 };

static uint32_t bin_of(double deviation)
{
    double size = fabs(deviation);
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    uint32_t bin = size < LINEAR_END
                       ? (uint32_t)(size * 0x1p20)
                       : (uint32_t)(bits >> DROPPED_BITS) - 512 * (FIRST_EXPONENT - 1);
    return bin << 1 | (deviation < 0);
}

double vn_bin_value(uint32_t bin)
{
    int octave = (int)(bin >> 10);
    double middle = (bin >> 1 & 511) + 0.5;
    double size = octave ? ldexp(512 + middle, octave - 21) : middle * 0x1p-20;
    return bin & 1 ? -size : size;
}

bool vn_tally_init(const vn_allocator *mem, vn_tally *tally, size_t object_count, double tolerance)
{
    *tally = (vn_tally){tolerance, object_count};
    if (!vn_new(mem, tally->sums, object_count) || !vn_new(mem, tally->recent, RECENT_BINS))
        return false;
    for (size_t i = 0; i < object_count; i++)
        tally->sums[i] = (vn_sums){.min = INFINITY, .max = -INFINITY};
    return true;
}

static uint64_t key_of(uint32_t object, uint32_t bin)
{
    return (uint64_t)object << 32 | bin;
}

/* The bin's place among those in use, where it is added if it is new. VN_NONE without memory. */
static uint32_t find_bin(const vn_allocator *mem, vn_tally *tally, uint32_t object, uint32_t bin)
{
    uint32_t *place = vn_map_slot(mem, &tally->places, key_of(object, bin));
    if (!place)
        return VN_NONE;
    if (*place == VN_NONE && vn_push(mem, &tally->bins, (vn_bin){object, bin})) {
        *place = (uint32_t)tally->bins.count - 1;
        tally->sorted = false;
    }
    return *place;
}

static inline bool add_to_bin(const vn_allocator *mem, vn_tally *tally, vn_bin added)
{
    uint32_t *place = &tally->recent[(added.bin + added.object * 1031) % RECENT_BINS];
    bool guessed = *place < tally->bins.count && tally->bins.items[*place].bin == added.bin &&
                   tally->bins.items[*place].object == added.object;
    if (!guessed)
        *place = find_bin(mem, tally, added.object, added.bin);
    if (*place == VN_NONE)
        return false;
    tally->bins.items[*place].count += added.count;
    return true;
}

bool vn_tally_add_bin(const vn_allocator *mem, vn_tally *tally, vn_bin bin)
{
    return add_to_bin(mem, tally, bin);
}

bool vn_tally_add(const vn_allocator *mem, vn_tally *tally, uint32_t object, double deviation)
{
    if (!add_to_bin(mem, tally, (vn_bin){object, bin_of(deviation), 1}))
        return false;
    vn_sums *sums = &tally->sums[object];
    double size = fabs(deviation);
    uint64_t steps = (uint64_t)(int64_t)(size * VN_STEPS_PER_METRE + 0.5);
    sums->count++;
    sums->within += vn_is_within(deviation, tally->tolerance);
    sums->min = vn_min(sums->min, deviation);
    sums->max = vn_max(sums->max, deviation);
    sums->sum += deviation < 0 ? -(int64_t)steps : (int64_t)steps;
    if (size < FINE_END) {
        sums->fine_squares += (vn_u128)steps * steps;
    } else {
        uint64_t coarse_steps = (steps + (1 << 23)) >> 24; /* of 2^-8 m */
        sums->coarse_squares += (vn_u128)coarse_steps * coarse_steps;
    }
    return true;
}

void vn_tally_free(const vn_allocator *mem, vn_tally *tally)
{
    vn_free(mem, tally->sums);
    vn_free(mem, tally->recent);
    vn_free(mem, tally->bins.items);
    vn_map_free(mem, &tally->places);
}

static int compare_bins(const void *a, const void *b)
{
    const vn_bin *x = a, *y = b;
    return VN_COMPARE(key_of(x->object, x->bin), key_of(y->object, y->bin));
}

size_t vn_tally_first_bin(vn_tally *tally, uint32_t object)
{
    vn_bin *bins = tally->bins.items;
    if (!bins)
        return 0;
    if (!tally->sorted) {
        qsort(bins, tally->bins.count, sizeof *bins, compare_bins);
        for (uint32_t i = 0; i < tally->bins.count; i++)
            vn_map_update(&tally->places, key_of(bins[i].object, bins[i].bin), i);
        tally->sorted = true;
    }
    size_t low = 0, high = tally->bins.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (bins[middle].object < object)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The size that 95% of the points do not exceed, by nearest rank. */
static vn_status percentile(const vn_allocator *mem, vn_tally *tally, uint32_t object,
                            uint64_t count, double *size, vn_error *err)
{
    uint64_t rank = count - count / 20;
    if (object != VN_NONE) {
        const vn_bin *bin = &tally->bins.items[vn_tally_first_bin(tally, object)];
        for (uint64_t passed = bin->count; passed < rank; passed += bin->count)
            bin++;
        *size = fabs(vn_bin_value(bin->bin));
        return VN_OK;
    }
    uint64_t *counts; /* of all objects and both signs */
    if (!vn_new(mem, counts, VN_SIZE_BINS))
        return vn_fail_memory(err);
    for (size_t i = 0; i < tally->bins.count; i++)
        counts[tally->bins.items[i].bin >> 1] += tally->bins.items[i].count;
    uint32_t bin = 0;
    for (uint64_t passed = counts[0]; passed < rank; passed += counts[bin])
        bin++;
    *size = vn_bin_value(bin << 1);
    vn_free(mem, counts);
    return VN_OK;
}

static void join(vn_sums *into, const vn_sums *other)
{
    *into = (vn_sums){into->count + other->count,
                      into->within + other->within,
                      vn_min(into->min, other->min),
                      vn_max(into->max, other->max),
                      into->sum + other->sum,
                      into->fine_squares + other->fine_squares,
                      into->coarse_squares + other->coarse_squares};
}

bool vn_tally_join(const vn_allocator *mem, vn_tally *tally, const vn_tally *other)
{
    for (size_t i = 0; i < other->bins.count; i++)
        if (!vn_tally_add_bin(mem, tally, other->bins.items[i]))
            return false;
    for (size_t i = 0; i < tally->object_count; i++)
        join(&tally->sums[i], &other->sums[i]);
    return true;
}

vn_status vn_tally_statistics(const vn_allocator *mem, vn_tally *tally, uint32_t object,
                              vn_deviation_statistics *out, vn_error *err)
{
    vn_sums sums = tally->sums[object == VN_NONE ? 0 : object];
    for (size_t i = 1; object == VN_NONE && i < tally->object_count; i++)
        join(&sums, &tally->sums[i]);
    *out = (vn_deviation_statistics){
        .covered = sums.count > 0, .count = sums.count, .tolerance = tally->tolerance};
    out->min = out->max = out->mean = out->rms = out->p95_abs = out->within_tolerance = NAN;
    if (!sums.count)
        return VN_OK;
    double count = (double)sums.count;
    out->min = sums.min;
    out->max = sums.max;
    out->mean = (double)sums.sum / VN_STEPS_PER_METRE / count;
    double squares = (double)sums.fine_squares * 0x1p-64 + (double)sums.coarse_squares * 0x1p-16;
    out->rms = sqrt(squares / count);
    out->within_tolerance = (double)sums.within / count;
    VN_TRY(percentile(mem, tally, object, sums.count, &out->p95_abs, err));
    /* A bin's middle may lie beyond every size that is in it. */
    double smallest = vn_max(sums.min, -sums.max), largest = vn_max(-sums.min, sums.max);
    out->p95_abs = vn_clamp(out->p95_abs, smallest, largest);
    return VN_OK;
}
