/* Each format's reader, which its row in formats.c names. */
#ifndef VN_IO_READERS_H
#define VN_IO_READERS_H

#include "io/builder.h"

vn_reader vn_read_arrays;
vn_reader vn_read_dxf;
vn_reader vn_read_e57;
vn_reader vn_read_esri_grid;
vn_reader vn_read_geotiff;
vn_reader vn_read_gltf;
vn_reader vn_read_ifc;
vn_reader vn_read_landxml;
vn_reader vn_read_las;
vn_reader vn_read_obj;
vn_reader vn_read_packed;
vn_reader vn_read_ply;
vn_reader vn_read_ptx;
vn_reader vn_read_reference_image;
vn_reader vn_read_xyz;

bool vn_starts_dxf(const char *text); /* or a DWG, which its reader refuses with advice */
bool vn_starts_esri_grid(const char *text);
bool vn_starts_ifc(const char *text);
bool vn_starts_tiff(const char *text);

vn_reader vn_read_tle, vn_read_omm, vn_read_oem, vn_read_kernel, vn_read_dsk;
bool vn_starts_kernel(const char *text);
bool vn_starts_tle(const char *text);
bool vn_starts_omm(const char *text);
bool vn_starts_oem(const char *text);

#endif
