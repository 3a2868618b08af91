/* The demo's landscape, and its writers of LandXML and LAZ. They share no code with the readers. */
#include "demo_survey.h"

#include <math.h>

double random_unit(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

double hill(double x, double y, double centre_x, double centre_y, double width)
{
    return exp(-(pow(x - centre_x, 2) + pow(y - centre_y, 2)) / (width * width));
}

double natural_height(double x, double y)
{
    return 20 + 34 * hill(x, y, 90, 225, 75) + 24 * hill(x, y, 340, 235, 60) +
           12 * hill(x, y, 60, 20, 55) - 8 * hill(x, y, 235, 110, 70) +
           1.3 * sin(x / 19 + 2 * sin(y / 31)) * cos(y / 23) +
           0.3 * sin(x / 7 + y / 5) * sin(y / 8 - x / 11);
}

FILE *begin_landxml(const char *path)
{
    FILE *file = fopen(path, "w");
    if (file)
        fputs("<?xml version=\"1.0\"?>\n"
              "<LandXML xmlns=\"http://www.landxml.org/schema/LandXML-1.2\" version=\"1.2\">\n"
              "<Units><Metric linearUnit=\"meter\" areaUnit=\"squareMeter\" "
              "volumeUnit=\"cubicMeter\"/></Units>\n"
              "<CoordinateSystem name=\"GK21\" epsgCode=\"3875\"/>\n",
              file);
    return file;
}

bool write_surface(const char *path, const char *name, int columns, int rows,
                   void (*point)(int, int, double[3]))
{
    FILE *file = begin_landxml(path);
    if (!file)
        return false;
    fprintf(file, "<Surfaces><Surface name=\"%s\"><Definition surfType=\"TIN\"><Pnts>\n", name);
    for (int i = 0; i < columns * rows; i++) {
        double xyz[3];
        point(i % columns, i / columns, xyz);
        fprintf(file, "<P id=\"%d\">%.3f %.3f %.3f</P>\n", i + 1, NORTH + xyz[1], EAST + xyz[0],
                xyz[2]);
    }
    fputs("</Pnts><Faces>\n", file);
    for (int id = 1; id < columns * (rows - 1); id++)
        if (id % columns)
            fprintf(file, "<F>%d %d %d</F><F>%d %d %d</F>\n", id, id + 1, id + columns, id + 1,
                    id + columns + 1, id + columns);
    fputs("</Faces></Definition></Surface></Surfaces>\n</LandXML>\n", file);
    return fclose(file) == 0;
}

void emit(scan *s, double x, double y, double z, unsigned rgb, double light, unsigned char class)
{
    s->point->X = (laszip_I32)lround(x * 1000);
    s->point->Y = (laszip_I32)lround(y * 1000);
    s->point->Z = (laszip_I32)lround(z * 1000);
    s->point->classification = class & 31U;
    light *= 0.92 + 0.16 * random_unit(&s->seed);
    s->point->intensity = (laszip_U16)(light * (rgb >> 8 & 255) * 100);
    for (int channel = 0; channel < 3; channel++)
        s->point->rgb[channel] =
            (laszip_U16)fmin((rgb >> (16 - 8 * channel) & 255) * light * 257, 65535);
    s->failed |= laszip_write_point(s->writer) || laszip_update_inventory(s->writer);
}

bool write_scan(const char *path, void (*emit_all)(scan *))
{
    static const laszip_geokey_struct keys[] = {
        {1024, 0, 1, 1}, {3072, 0, 1, 3875}, {3076, 0, 1, 9001}, {4099, 0, 1, 9001}};
    scan s = {.seed = 1};
    laszip_header_struct *header;
    if (laszip_create(&s.writer) || laszip_get_header_pointer(s.writer, &header))
        return false;
    header->point_data_format = 2;
    header->point_data_record_length = 26;
    header->x_scale_factor = header->y_scale_factor = header->z_scale_factor = 0.001;
    header->x_offset = EAST;
    header->y_offset = NORTH;
    s.failed = laszip_set_geokeys(s.writer, 4, keys) || laszip_open_writer(s.writer, path, 1) ||
               laszip_get_point_pointer(s.writer, &s.point);
    if (!s.failed)
        emit_all(&s);
    s.failed = s.failed || laszip_close_writer(s.writer);
    laszip_destroy(s.writer);
    return !s.failed;
}
