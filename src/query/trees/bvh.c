/* Building a vn_bvh top down. A run of items is split where the surface area heuristic is least, as
   estimated in bins along its widest axis (Wald 2007), and three splits make a node of four. One
   thread builds the top of the tree, and the subtrees below it are then built on all cores. */
#include "query/trees/bvh.h"

#include "query/trees/lanes.h"

enum {
    BINS = 16,
    SAMPLED_ITEMS = 256,
    HALVING_DEPTH = VN_BVH_DEPTH - 20, /* from here on runs are halved, which bounds the depth */
    ITEMS_PER_TASK = 1 << 15
};

/* An item's box. The fourth lanes hold its number, as two 16-bit halves that floats keep exactly.
 */
typedef struct {
    vn_f4 low, high;
} entry;

/* Entries that follow each other, and the box around them. */
typedef struct {
    size_t start, end;
    entry box;
} run;

typedef VN_ARRAY(vn_bvh_node) node_array;

/* A subtree that a worker builds, to be hung on a child of the top. */
typedef struct {
    run items;
    uint32_t parent, child, depth;
    node_array nodes;
} subtree;

typedef struct {
    const vn_allocator *mem;
    vn_box_of box_of;
    const void *context;
    vn_aside *aside;
    vn_vec3 origin;
    size_t count;
    entry *entries;
    VN_ARRAY(subtree) subtrees;
} builder;

static const entry nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static entry join(entry a, entry b)
{
    return (entry){vn_min4(a.low, b.low), vn_max4(a.high, b.high)};
}

static float half_area(entry box)
{
    vn_f4 size = box.high - box.low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

static run enclose(const entry *entries, size_t start, size_t end)
{
    run made = {start, end, nothing};
    for (size_t i = start; i < end; i++)
        made.box = join(made.box, entries[i]);
    return made;
}

/* Walks pad every box by more than this rounding. */
static vn_status fill_entries(void *context, size_t task, unsigned worker, vn_error *err)
{
    builder *b = context;
    for (size_t i = task * ITEMS_PER_TASK; i < vn_block_end(task, ITEMS_PER_TASK, b->count); i++) {
        vn_box box = b->box_of(b->context, i);
        vn_vec3 low = vn_sub(box.min, b->origin), high = vn_sub(box.max, b->origin);
        b->entries[i] = (entry){{(float)low.x, (float)low.y, (float)low.z, (float)(i & 0xffff)},
                                {(float)high.x, (float)high.y, (float)high.z, (float)(i >> 16)}};
    }
    return VN_OK;
}

typedef struct {
    int axis;
    float start, scale;
} binning;

static int bin_of(binning by, const entry *item)
{
    float at = (item->low[by.axis] + item->high[by.axis] - by.start) * by.scale;
    return at <= 0 ? 0 : at < BINS - 1 ? (int)at : BINS - 1;
}

/* Bins over the centres of every `stride`th entry. False if those all lie in one place. A centre is
   taken as low + high, since its scale does not matter. */
static bool lay_bins(const entry *entries, run whole, size_t stride, binning *by)
{
    entry centres = nothing;
    for (size_t i = whole.start; i < whole.end; i += stride) {
        vn_f4 centre = entries[i].low + entries[i].high;
        centres = join(centres, (entry){centre, centre});
    }
    vn_f4 size = centres.high - centres.low;
    int axis = size[0] >= size[1] && size[0] >= size[2] ? 0 : size[1] >= size[2] ? 1 : 2;
    if (!(size[axis] > 1e-30F))
        return false;
    *by = (binning){axis, centres.low[axis], BINS / size[axis]};
    return true;
}

/* A sample of the run is enough to choose by. Returns the first bin of the upper side, or 0. */
static int choose_split(const entry *entries, run whole, binning *by)
{
    size_t stride = (whole.end - whole.start) / SAMPLED_ITEMS + 1;
    if (!lay_bins(entries, whole, stride, by))
        return 0;
    entry boxes[BINS];
    float counts[BINS] = {0};
    for (int bin = 0; bin < BINS; bin++)
        boxes[bin] = nothing;
    for (size_t i = whole.start; i < whole.end; i += stride) {
        int bin = bin_of(*by, &entries[i]);
        boxes[bin] = join(boxes[bin], entries[i]);
        counts[bin]++;
    }

    /* A side costs its area times its items. The upper sides are summed first, from the top. */
    float upper_costs[BINS], passed = 0, least = INFINITY;
    entry side = nothing;
    for (int bin = BINS - 1; bin > 0; bin--) {
        side = join(side, boxes[bin]);
        passed += counts[bin];
        upper_costs[bin] = half_area(side) * passed;
    }
    int best = 0;
    side = nothing;
    passed = 0;
    for (int bin = 1; bin < BINS; bin++) {
        side = join(side, boxes[bin - 1]);
        passed += counts[bin - 1];
        float cost = half_area(side) * passed + upper_costs[bin];
        best = cost < least ? bin : best;
        least = cost < least ? cost : least;
    }
    return best;
}

static void split(entry *entries, run whole, uint32_t depth, run *lower, run *upper)
{
    binning by = {0};
    int first_upper = depth < HALVING_DEPTH ? choose_split(entries, whole, &by) : 0;
    size_t middle = whole.start;
    /* Every entry is swapped, and the border moves past it if it is low. That needs no branch. */
    for (size_t i = whole.start; first_upper && i < whole.end; i++) {
        entry item = entries[i];
        entries[i] = entries[middle];
        entries[middle] = item;
        middle += bin_of(by, &item) < first_upper;
    }
    if (middle == whole.start || middle == whole.end)
        middle = (whole.start + whole.end) / 2;
    *lower = enclose(entries, whole.start, middle);
    *upper = enclose(entries, middle, whole.end);
}

static size_t length_of(run items)
{
    return items.end - items.start;
}

/* Splits the longest until there are four, or all are leaves. The rest are left empty. */
static void split_in_four(entry *entries, run whole, uint32_t depth, run children[4])
{
    children[0] = whole;
    children[1] = children[2] = children[3] = (run){.box = nothing};
    for (size_t count = 1; count < 4; count++) {
        size_t longest = 0;
        for (size_t i = 1; i < count; i++)
            longest = length_of(children[i]) > length_of(children[longest]) ? i : longest;
        if (length_of(children[longest]) <= VN_LEAF_ITEMS)
            break;
        split(entries, children[longest], depth, &children[longest], &children[count]);
    }
}

/* Appends a node and all below it. At the `top` of the tree, runs that suit one worker are put off
   as subtrees. False without memory. */
static bool add_node(builder *b, node_array *nodes, run whole, uint32_t depth, bool top)
{
    run children[4];
    split_in_four(b->entries, whole, depth, children);
    uint32_t index = (uint32_t)nodes->count;
    bool ok = vn_push(b->mem, nodes, (vn_bvh_node){0});
    for (uint32_t i = 0; ok && i < 4; i++) {
        vn_bvh_node *node = &nodes->items[index]; /* the array moves as it grows */
        for (int axis = 0; axis < 3; axis++) {
            node->low[axis][i] = children[i].box.low[axis];
            node->high[axis][i] = children[i].box.high[axis];
        }
        size_t length = length_of(children[i]);
        if (length <= VN_LEAF_ITEMS) {
            node->first[i] = (uint32_t)children[i].start;
            node->count[i] = (uint32_t)length;
        } else if (top && length <= ITEMS_PER_TASK) {
            ok = vn_push(b->mem, &b->subtrees, (subtree){children[i], index, i, depth + 1});
        } else {
            node->first[i] = (uint32_t)nodes->count;
            ok = add_node(b, nodes, children[i], depth + 1, top);
        }
    }
    return ok;
}

static vn_status build_subtree(void *context, size_t index, unsigned worker, vn_error *err)
{
    builder *b = context;
    subtree *tree = &b->subtrees.items[index];
    node_array nodes = {0};
    bool ok = add_node(b, &nodes, tree->items, tree->depth, false);
    tree->nodes = nodes;
    return ok ? VN_OK : vn_fail_memory(err);
}

/* Moves their nodes to the end of the top's, and renumbers them. */
static bool hang_subtrees(builder *b, node_array *nodes)
{
    size_t total = nodes->count;
    for (size_t i = 0; i < b->subtrees.count; i++)
        total += b->subtrees.items[i].nodes.count;
    if (!vn_reserve(b->mem, nodes, total))
        return false;
    for (size_t i = 0; i < b->subtrees.count; i++) {
        subtree *tree = &b->subtrees.items[i];
        uint32_t base = (uint32_t)nodes->count;
        nodes->items[tree->parent].first[tree->child] = base;
        for (size_t n = 0; n < tree->nodes.count; n++) {
            vn_bvh_node *node = &nodes->items[nodes->count++];
            *node = tree->nodes.items[n];
            for (int child = 0; child < 4; child++)
                node->first[child] += node->count[child] ? 0 : base;
        }
        vn_free(b->mem, vn_take(&tree->nodes));
    }
    return true;
}

static vn_status build(const vn_host *host, builder *b, node_array *nodes, vn_bvh *out,
                       vn_error *err)
{
    if (!vn_new(b->mem, b->entries, b->count) || !vn_new(b->mem, out->items, b->count))
        return vn_fail_memory(err);
    VN_TRY(vn_parallel(host, vn_divide_up(b->count, ITEMS_PER_TASK), fill_entries, b, NULL, err));
    if (b->aside)
        vn_aside_start(b->aside, host);
    if (!add_node(b, nodes, enclose(b->entries, 0, b->count), 0, b->count > ITEMS_PER_TASK))
        return vn_fail_memory(err);
    VN_TRY(vn_parallel(host, b->subtrees.count, build_subtree, b, NULL, err));
    for (size_t i = 0; i < b->count; i++)
        out->items[i] = (uint32_t)b->entries[i].low[3] | (uint32_t)b->entries[i].high[3] << 16;
    vn_free(b->mem, b->entries);
    b->entries = NULL;
    if (!hang_subtrees(b, nodes))
        return vn_fail_memory(err);
    out->node_count = nodes->count;
    out->nodes = vn_take(nodes);
    return VN_OK;
}

vn_status vn_bvh_build(const vn_host *host, size_t count, vn_box bounds, vn_box_of box_of,
                       const void *context, vn_aside *aside, vn_bvh *out, vn_error *err)
{
    *out = (vn_bvh){0};
    if (!count)
        return VN_OK;
    out->item_count = count;
    out->origin = vn_box_centre(bounds);
    out->half_size = vn_scale(vn_box_size(bounds), 0.5);
    builder b = {&host->mem, box_of, context, aside, out->origin, count};
    node_array nodes = {0};
    vn_status status = build(host, &b, &nodes, out, err);
    for (size_t i = 0; i < b.subtrees.count; i++)
        vn_free(b.mem, b.subtrees.items[i].nodes.items);
    vn_free(b.mem, b.subtrees.items);
    vn_free(b.mem, b.entries);
    vn_free(b.mem, nodes.items);
    return status;
}

void vn_bvh_free(const vn_allocator *mem, vn_bvh *bvh)
{
    vn_free(mem, bvh->nodes);
    vn_free(mem, bvh->items);
    vn_free(mem, bvh->slabs);
    vn_free(mem, bvh->slabs_of);
    vn_free(mem, bvh->holders);
    *bvh = (vn_bvh){0};
}
