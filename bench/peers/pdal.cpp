// PDAL's side of read.c. Usage: pdal FILE
#include "../scene.h"

#include <pdal/PointView.hpp>
#include <pdal/io/LasReader.hpp>

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape)
{
    require(argc == 2, "Usage: pdal FILE");
    pdal::Options options;
    pdal::LasReader reader;
    pdal::PointTable table;
    options.add("filename", argv[1]);
    reader.setOptions(options);
    double start = milliseconds(), sum = 0;
    reader.prepare(table);
    pdal::PointViewPtr points = *reader.execute(table).begin();
    double taken = milliseconds() - start;
    for (pdal::PointId i = 0; i < points->size(); i++)
        sum += round(points->getFieldAs<double>(pdal::Dimension::Id::Z, i) * 1000);
    printf("{\"ms\": %.1f, \"sum\": %.0f}\n", taken, sum);
    return 0;
}
