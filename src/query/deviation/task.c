/* Measuring a model's points without holding up the host's loop. The reference is copied at once,
   indexed on a thread of its own, and the points are then measured for as long as each call allows.
 */
#include "platform/clock.h"
#include "query/deviation/deviation.h"
#include "scene/provenance.h"

#include <stdatomic.h>

enum { WORKER_POINTS = 1 << 14 }; /* between two looks at the clock */

struct vn_deviation_task {
    vn_host host;
    vn_deviation *deviation; /* NULL once it is handed over */
    vn_aside preparing;
    atomic_bool is_prepared;
    vn_model model;
    uint64_t revision;  /* of the model's points and their place */
    size_t part, point; /* that come next */
    uint64_t measured, total;
    vn_vec3 *points;
    size_t round_size;
};

static uint64_t revision_of(const vn_model_data *model)
{
    return model->geometry_revision + model->placement_revision + model->move_revision;
}

static vn_status prepare(void *context, vn_error *err)
{
    vn_deviation_task *task = context;
    vn_status status = vn_deviation_prepare(task->deviation, err);
    atomic_store(&task->is_prepared, true);
    return status;
}

static size_t point_count(const vn_model_data *model, size_t part)
{
    const vn_shape *shape = vn_part_shape(model, &model->parts.items[part]);
    return shape->primitive == VN_POINTS ? shape->count : 0;
}

vn_status vn_deviation_task_create(vn_scene *scene, const vn_deviation_options *options,
                                   vn_model model, vn_deviation_task **out, vn_error *err)
{
    VN_REQUIRE(out, err);
    vn_model_data *scan;
    VN_TRY(vn_scene_find_model(scene, model, &scan, err));
    VN_TRY(vn_require_whole(scan, err));
    vn_deviation_task *task;
    if (!vn_new(&scene->host.mem, task, 1))
        return vn_fail_memory(err);
    task->host = scene->host;
    task->model = model;
    task->revision = revision_of(scan);
    task->round_size = vn_round_size(0, (size_t)WORKER_POINTS * scene->host.workers);
    for (size_t part = 0; part < vn_source_of(scan)->parts.count; part++)
        task->total += point_count(vn_source_of(scan), part);
    vn_status status = vn_new(&task->host.mem, task->points, task->round_size)
                           ? vn_deviation_begin(scene, options, &task->deviation, err)
                           : vn_fail_memory(err);
    if (status) {
        vn_deviation_task_destroy(task);
        return status;
    }
    task->preparing = (vn_aside){prepare, task};
    vn_aside_start(&task->preparing, &task->host);
    *out = task;
    return VN_OK;
}

static vn_status measure_round(vn_deviation_task *task, const vn_model_data *model, vn_error *err)
{
    while (task->point == point_count(model, task->part)) {
        task->part++;
        task->point = 0;
    }
    const vn_part *part = &model->parts.items[task->part];
    const vn_shape *shape = vn_part_shape(model, part);
    size_t left = shape->count - task->point;
    size_t count = left < task->round_size ? left : task->round_size;
    for (size_t i = 0; i < count; i++)
        task->points[i] = vn_transform(&part->transform, vn_shape_vertex(shape, task->point + i));
    task->point += count;
    task->measured += count;
    return vn_deviation_add_model_points(task->deviation, model, task->points, count, NULL, NULL,
                                         err);
}

static vn_status measure_until(vn_deviation_task *task, double deadline, vn_error *err)
{
    vn_model_data *scan;
    VN_TRY(vn_aside_wait(&task->preparing, VN_OK, err));
    VN_TRY(vn_scene_find_model(task->deviation->scene, task->model, &scan, err));
    if (revision_of(scan) != task->revision)
        return vn_fail(err, VN_STALE_RESULT, "'%.200s' has changed while it was being measured",
                       scan->name);
    while (task->measured < task->total) {
        VN_TRY(measure_round(task, vn_source_of(scan), err));
        if (task->measured < task->total && vn_seconds_now() > deadline)
            return vn_fail(err, VN_PENDING, "more points are still to be measured");
    }
    task->deviation->left_out += scan->provenance->withheld_points;
    return VN_OK;
}

vn_status vn_deviation_task_continue(vn_deviation_task *task, double seconds, vn_deviation **out,
                                     vn_error *err)
{
    VN_REQUIRE(task && out, err);
    if (!task->deviation)
        return vn_fail(err, VN_BAD_ARGUMENT, "the task has already ended");
    if (seconds > 0 && !atomic_load(&task->is_prepared))
        return vn_fail(err, VN_PENDING, "the reference is still being indexed");
    vn_status status =
        measure_until(task, seconds > 0 ? vn_seconds_now() + seconds : INFINITY, err);
    if (status == VN_PENDING)
        return status;
    if (status)
        vn_deviation_destroy(task->deviation);
    else
        *out = task->deviation;
    task->deviation = NULL;
    return status;
}

double vn_deviation_task_progress(const vn_deviation_task *task)
{
    return task && task->total ? (double)task->measured / (double)task->total : 0;
}

void vn_deviation_task_destroy(vn_deviation_task *task)
{
    if (!task)
        return;
    vn_allocator mem = task->host.mem;
    vn_aside_wait(&task->preparing, VN_OK, NULL);
    vn_deviation_destroy(task->deviation);
    vn_free(&mem, task->points);
    vn_free(&mem, task);
}
