/* Searching bodies by a part of their name. Only letters and digits count, so "starlink 1007" finds
   STARLINK-1007. One walk counts the matches of each rank, and a second puts them in order. */
#include "base/spelling.h"
#include "sky/missions/motion.h"

#include <stdio.h>

enum { LONGEST_NAME = 127, RANKS = 4, NO_MATCH = RANKS };

/* In lower case, without spaces or punctuation. */
typedef struct {
    char text[LONGEST_NAME + 1];
    bool is_boundary[LONGEST_NAME + 1]; /* a word starts or ends before that byte */
    size_t length;
} plain_name;

typedef struct {
    plain_name name;
    int64_t number;    /* 0: the text is none */
    bool allows_slips; /* nothing has the text as it is spelt */
} query;

static void make_plain(const char *name, plain_name *out)
{
    enum { OTHER, DIGIT, LETTER } before = OTHER;
    out->length = 0;
    for (; *name && out->length < LONGEST_NAME; name++) {
        int c = vn_lower_case(*name);
        bool is_letter = (c >= 'a' && c <= 'z') || c & 0x80, is_digit = c >= '0' && c <= '9';
        if (is_letter || is_digit) {
            out->is_boundary[out->length] = before != (is_digit ? DIGIT : LETTER);
            out->text[out->length++] = (char)c;
        }
        before = is_digit ? DIGIT : is_letter ? LETTER : OTHER;
    }
    out->text[out->length] = '\0';
    out->is_boundary[out->length] = true;
}

/* 0: all of the name; 1: whole words; 2: the start of a word; 3: any part. */
static int rank_as_part(const plain_name *name, const plain_name *part)
{
    int best = NO_MATCH;
    for (const char *at = strstr(name->text, part->text); at; at = strstr(at + 1, part->text)) {
        const bool *boundary = &name->is_boundary[at - name->text];
        int rank = !boundary[0] ? 3 : !boundary[part->length] ? 2 : name->length > part->length;
        best = rank < best ? rank : best;
    }
    return best;
}

/* One slip is allowed from four characters, and two from six. Whole names come before parts. */
static int rank_as_misspelt(const plain_name *name, const plain_name *word)
{
    size_t length = word->length, allowed = length < 4 ? 0 : length < 6 ? 1 : 2;
    if (!allowed || length > VN_LONGEST_SPELLING)
        return NO_MATCH;
    size_t slips = vn_edit_distance(name->text, word->text, length, true);
    if (slips > allowed)
        return NO_MATCH;
    bool is_whole = vn_edit_distance(name->text, word->text, length, false) <= allowed;
    return (is_whole ? 0 : 2) + (slips > 1);
}

static int rank_of(const vn_model_data *model, size_t object, const query *wanted)
{
    const vn_body_data *body = vn_body_of(model, object);
    if (!body)
        return NO_MATCH;
    if (wanted->number && vn_body_number(body) == wanted->number)
        return 0;
    plain_name name;
    make_plain(model->objects.items[object].name, &name);
    return (wanted->allows_slips ? rank_as_misspelt : rank_as_part)(&name, &wanted->name);
}

/* Each match goes to `found` at the place `next[rank]`, which then advances. Returns how many. */
static size_t walk(const vn_scene *scene, const query *wanted, size_t next[RANKS], vn_object *found,
                   size_t capacity)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        for (size_t object = 0; model->has_bodies && object < model->objects.count; object++) {
            int rank = rank_of(model, object, wanted);
            if (rank == NO_MATCH)
                continue;
            if (next[rank] < capacity)
                found[next[rank]] = (vn_object){model->objects.items[object].id};
            next[rank]++;
            count++;
        }
    }
    return count;
}

size_t vn_scene_search_bodies(const vn_scene *scene, const char *text, vn_object *found,
                              size_t capacity)
{
    if (!scene || !text)
        return 0;
    query wanted = {.number = vn_number_in_name(text, strlen(text))};
    make_plain(text, &wanted.name);
    if (!wanted.name.length)
        return 0;
    size_t counts[RANKS] = {0}, starts[RANKS] = {0};
    size_t total = walk(scene, &wanted, counts, NULL, 0);
    if (!total && !wanted.number) {
        wanted.allows_slips = true;
        total = walk(scene, &wanted, counts, NULL, 0);
    }
    for (int rank = 1; rank < RANKS; rank++)
        starts[rank] = starts[rank - 1] + counts[rank - 1];
    return total && found ? walk(scene, &wanted, starts, found, capacity) : total;
}

vn_status vn_fail_body_name(const vn_scene *scene, const char *name, vn_error *err)
{
    vn_object found[4];
    size_t count = err ? vn_scene_search_bodies(scene, name, found, VN_COUNT(found)) : 0;
    char alike[256] = "";
    for (size_t i = 0; i < count && i < VN_COUNT(found); i++) {
        vn_object_info info = {.struct_size = sizeof info};
        VN_TRY(vn_object_get_info(scene, found[i], &info, err));
        size_t used = strlen(alike);
        snprintf(alike + used, sizeof alike - used, "%s'%.40s'", i ? ", " : "; there is ",
                 info.name);
    }
    if (count > VN_COUNT(found))
        snprintf(alike + strlen(alike), 40, " and %zu more", count - VN_COUNT(found));
    return vn_fail_as(err, VN_BAD_ARGUMENT, "name_unknown", "there is no body '%.100s'%s", name,
                      alike);
}
