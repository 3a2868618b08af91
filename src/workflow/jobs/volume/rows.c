/* The rows of `volume`: boundaries, stations, and what bulking and compaction make of the figures.
   Those stand under keys of their own, so `cut` and `fill` are always what was measured. */
#include "workflow/jobs/volume/volume.h"

/* What has to be dug to build a fill. */
static double dug_for(const vn_job *job, double fill)
{
    return job->settings.compaction > 0 ? fill / job->settings.compaction : fill;
}

static void put_adjusted(vn_job *job, double cut, double fill)
{
    const vn_job_settings *settings = &job->settings;
    vn_result *out = &job->out;
    if (settings->bulking == 0 && settings->compaction == 0)
        return;
    double bulking = settings->bulking > 0 ? settings->bulking : 1;
    vn_put_object(out, "adjusted");
    vn_put_number(out, "bulking", bulking, VN_RATIO);
    vn_put_number(out, "compaction", settings->compaction > 0 ? settings->compaction : 1, VN_RATIO);
    vn_put_number(out, "loose_cut", cut * bulking, VN_CUBIC_METRES);
    vn_put_number(out, "dug_for_fill", dug_for(job, fill), VN_CUBIC_METRES);
    vn_put_number(out, "surplus", cut - dug_for(job, fill), VN_CUBIC_METRES);
    vn_put_close(out);
}

static double share_without_data(const vn_region_volumes *region)
{
    return region->no_data_area / (region->area + region->no_data_area);
}

static vn_status warn_of_missing_data(vn_job *job)
{
    enum { MOST_NAMED = 20 };
    vn_region_volumes region = {.struct_size = sizeof region};
    size_t lacking = 0;
    for (size_t i = 0; vn_get_volume_region(job, i, &region); i++) {
        double share = share_without_data(&region);
        if (share < 1e-6)
            continue;
        lacking++;
        if (lacking > MOST_NAMED)
            continue;
        VN_TRY(vn_job_warn(
            job, "boundary_without_data",
            "%s of the boundary '%.200s' (%s%%) have no data, and count as nothing%s",
            vn_quantity_text(region.no_data_area, VN_SQUARE_METRES, job->out.units).text,
            region.name, vn_decimal(100 * share, 1).text,
            region.area > 0 ? "" : ": check its unit, and the order of its columns"));
    }
    if (lacking <= MOST_NAMED)
        return VN_OK;
    return vn_job_warn(job, "boundary_without_data",
                       "%zu more boundaries lack data in part or in whole", lacking - MOST_NAMED);
}

static vn_status put_regions(vn_job *job)
{
    vn_result *out = &job->out;
    vn_region_volumes region = {.struct_size = sizeof region};
    vn_put_array(out, "regions");
    for (size_t i = 0; vn_get_volume_region(job, i, &region); i++) {
        vn_put_object(out, NULL);
        vn_put_text(out, "name", region.name);
        vn_put_number(out, "cut", region.cut, VN_CUBIC_METRES);
        vn_put_number(out, "fill", region.fill, VN_CUBIC_METRES);
        vn_put_number(out, "net", region.fill - region.cut, VN_CUBIC_METRES);
        vn_put_number(out, "area", region.area, VN_SQUARE_METRES);
        vn_put_rounded(out, "no_data_area", region.no_data_area, VN_SQUARE_METRES);
        vn_put_rounded(out, "no_data", share_without_data(&region), VN_SHARE);
        put_adjusted(job, region.cut, region.fill);
        vn_put_close(out);
    }
    vn_put_close(out);
    return warn_of_missing_data(job);
}

static void put_stations(vn_job *job)
{
    vn_result *out = &job->out;
    vn_station_volumes stretch = {.struct_size = sizeof stretch};
    double surplus = 0;
    vn_put_array(out, "stations");
    for (size_t i = 0; vn_get_volume_station(job, i, &stretch); i++) {
        surplus += stretch.cut - dug_for(job, stretch.fill);
        vn_put_object(out, NULL);
        vn_put_rounded(out, "from", stretch.from, VN_STATION);
        vn_put_rounded(out, "to", stretch.to, VN_STATION);
        vn_put_number(out, "cut", stretch.cut, VN_CUBIC_METRES);
        vn_put_number(out, "fill", stretch.fill, VN_CUBIC_METRES);
        vn_put_number(out, "area", stretch.area, VN_SQUARE_METRES);
        vn_put_number(out, "mass_haul", stretch.mass_haul, VN_CUBIC_METRES);
        if (job->settings.compaction > 0)
            vn_put_number(out, "adjusted_mass_haul", surplus, VN_CUBIC_METRES);
        vn_put_close(out);
    }
    vn_put_close(out);
}

vn_status vn_put_volume_rows(vn_job *job, const vn_volumes *total)
{
    put_adjusted(job, total->cut, total->fill);
    if (job->settings.boundaries.count || job->settings.corners.count)
        VN_TRY(put_regions(job));
    if (job->settings.every > 0)
        put_stations(job);
    return VN_OK;
}
