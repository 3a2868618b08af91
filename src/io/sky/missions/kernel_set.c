/* Asking the module about the kernels of several models at once, and NAIF's numbers for bodies. */
#include "base/text.h"
#include "io/sky/missions/kernels.h"
#include "platform/modules.h"

#include <stdio.h>

static vn_status ask_spice(const vn_kernel_list *kernels, vn_spice_request *request, vn_error *err)
{
    const vn_spice_module *spice = vn_module_symbol("libvernier-spice.so", "vn_spice");
    if (!spice)
        return vn_fail_as(err, VN_UNSUPPORTED, "spice_missing",
                          "SPICE kernels need the module libvernier-spice, which this build lacks; "
                          "for a browser, the share command samples kernels into a page");
    return spice->ask(kernels, request, err);
}

vn_model_data *vn_set_model(const vn_kernel_set *set, size_t index)
{
    size_t held = set->scene->models.count;
    if (index < held)
        return set->scene->models.items[index];
    return index - held < set->incoming_count ? set->incoming[index - held] : NULL;
}

typedef struct {
    const vn_kernel_set *set;
    size_t model, files_before;
} cursor;

static const vn_kernel_file *file_in_set(void *owner, size_t index)
{
    cursor *at = owner;
    if (index < at->files_before)
        *at = (cursor){at->set};
    for (; vn_set_model(at->set, at->model); at->model++) {
        const vn_kernel *kernel = vn_kernel_of(vn_set_model(at->set, at->model));
        size_t count = kernel ? kernel->files.count : 0;
        if (index - at->files_before < count)
            return &kernel->files.items[index - at->files_before];
        at->files_before += count;
    }
    return NULL;
}

vn_status vn_ask_kernels(const vn_kernel_set *set, vn_spice_request *request, vn_error *err)
{
    return ask_spice(&(vn_kernel_list){&(cursor){set}, file_in_set}, request, err);
}

static const vn_kernel_file *only_file(void *file, size_t index)
{
    return index ? NULL : *(const vn_kernel_file **)file;
}

vn_status vn_ask_kernel_file(const vn_kernel_file *file, vn_spice_request *request, vn_error *err)
{
    return ask_spice(&(vn_kernel_list){&file, only_file}, request, err);
}

const char *vn_built_in_name(int number)
{
    static const struct {
        int number;
        const char *name;
    } bodies[] = {{10, "Sun"},       {199, "Mercury"}, {299, "Venus"},   {399, "Earth"},
                  {301, "Moon"},     {499, "Mars"},    {401, "Phobos"},  {402, "Deimos"},
                  {599, "Jupiter"},  {501, "Io"},      {502, "Europa"},  {503, "Ganymede"},
                  {504, "Callisto"}, {699, "Saturn"},  {601, "Mimas"},   {602, "Enceladus"},
                  {603, "Tethys"},   {604, "Dione"},   {605, "Rhea"},    {606, "Titan"},
                  {608, "Iapetus"},  {799, "Uranus"},  {701, "Ariel"},   {702, "Umbriel"},
                  {703, "Titania"},  {704, "Oberon"},  {705, "Miranda"}, {899, "Neptune"},
                  {801, "Triton"},   {999, "Pluto"},   {901, "Charon"}};
    for (size_t i = 0; i < VN_COUNT(bodies); i++)
        if (bodies[i].number == number)
            return bodies[i].name;
    return NULL;
}

int vn_primary_of(int number)
{
    if (!vn_is_barycentre(number))
        return number;
    return number ? number * 100 + 99 : 10;
}

vn_status vn_number_in_kernels(const vn_kernel_set *set, const char *name, int *out, vn_error *err)
{
    vn_spice_request request = {VN_SPICE_NUMBER, name};
    VN_TRY(vn_ask_kernels(set, &request, err));
    *out = request.body;
    return VN_OK;
}

vn_status vn_name_in_kernels(const vn_kernel_set *set, int number, char out[VN_SPICE_NAME_SIZE],
                             vn_error *err)
{
    vn_spice_request request = {VN_SPICE_NAME, .body = number};
    const char *built_in = vn_built_in_name(number);
    if (!built_in)
        VN_TRY(vn_ask_kernels(set, &request, err));
    snprintf(out, VN_SPICE_NAME_SIZE, "%.39s", built_in ? built_in : request.text);
    vn_utf8_mend(out);
    return VN_OK;
}

vn_status vn_radii_in_kernels(const vn_kernel_set *set, int number, vn_vec3 *out, vn_error *err)
{
    char variable[32];
    snprintf(variable, sizeof variable, "BODY%d_RADII", number);
    vn_spice_request request = {VN_SPICE_VALUES, variable};
    VN_TRY(vn_ask_kernels(set, &request, err));
    vn_vec3 radii = vn_scale(vn_load(request.state), 1000);
    double least = vn_min(radii.x, vn_min(radii.y, radii.z));
    if (request.count < 3 || !vn_within(radii, 1e15) || least < 1e-3 ||
        least < vn_largest(radii) * 1e-3)
        return vn_fail(err, VN_BAD_FILE, "%s is not three radii of an ellipsoid", variable);
    *out = radii;
    return VN_OK;
}

vn_time vn_time_of_spice(double seconds)
{
    vn_time time = {0};
    vn_time_add(&time, vn_clamp(seconds, -1e15, 1e15), NULL);
    return time;
}
