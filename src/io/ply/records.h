/* Reading the records of a PLY file one after another, as text or in either byte order. */
#ifndef VN_IO_PLY_RECORDS_H
#define VN_IO_PLY_RECORDS_H

#include "io/ply/header.h"

/* The record last read. A word that is not a number is NaN, and a role that it lacks is 0. */
typedef struct {
    size_t index;                     /* within its element */
    double values[VN_PLY_UNUSED + 1]; /* by role */
    vn_double_array corners, texcoords;
} vn_ply_record;

typedef struct {
    const vn_allocator *mem;
    vn_window window;
    vn_ply_format format;
    size_t header_size; /* bytes */
    bool crossed_line;  /* the record at hand has */
    vn_ply_record record;
} vn_ply_records;

/* Reads the header, and stops before the first record. Both start zeroed, and are to be closed and
   freed on failure too. */
vn_status vn_ply_open_records(const vn_input *input, vn_ply_header *header, vn_ply_records *records,
                              vn_error *err);
/* Goes back to the first record. */
vn_status vn_ply_rewind(vn_ply_records *records, const vn_input *input, vn_error *err);

vn_status vn_ply_read_record(vn_ply_records *records, const vn_ply_element *element, size_t index,
                             vn_error *err);
/* Checks that nothing follows the last record. */
vn_status vn_ply_check_end(vn_ply_records *records, vn_builder *builder, vn_error *err);
void vn_ply_close_records(vn_ply_records *records);

/* Whether a value is a whole number below `count`. */
static inline bool vn_ply_is_index(double value, uint64_t count)
{
    return value >= 0 && value < (double)count && value == (double)(int64_t)value;
}

#endif
