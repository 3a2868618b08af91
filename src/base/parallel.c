#include "base/parallel.h"

#include "base/error.h"

#include <sched.h>
#include <stdatomic.h>

typedef struct {
    vn_task task;
    void *context;
    const vn_progress *progress;
    size_t count;
    atomic_size_t next;
    atomic_uint workers_started;
    pthread_mutex_t failure_lock;
    size_t failed_index;
    vn_error failure;
} job;

unsigned vn_worker_count(unsigned requested)
{
    cpu_set_t cores;
    if (!requested)
        requested = sched_getaffinity(0, sizeof cores, &cores) ? 1 : (unsigned)CPU_COUNT(&cores);
    return requested < VN_MAX_WORKERS ? requested : VN_MAX_WORKERS;
}

vn_status vn_report(const vn_progress *progress, double fraction, vn_error *err)
{
    if (progress && progress->report && !progress->report(progress->user, fraction))
        return vn_fail(err, VN_CANCELLED, "cancelled");
    return VN_OK;
}

static void work(job *shared, unsigned worker)
{
    vn_error err;
    for (size_t index; (index = atomic_fetch_add(&shared->next, 1)) < shared->count;) {
        vn_status status = shared->task(shared->context, index, worker, &err);
        if (!status && worker == 0)
            status = vn_report(shared->progress, (double)(index + 1) / (double)shared->count, &err);
        if (!status)
            continue;
        atomic_store(&shared->next, shared->count);
        pthread_mutex_lock(&shared->failure_lock);
        if (index < shared->failed_index) {
            shared->failed_index = index;
            shared->failure = err;
        }
        pthread_mutex_unlock(&shared->failure_lock);
    }
}

static void *thread_main(void *argument)
{
    job *shared = argument;
    work(shared, atomic_fetch_add(&shared->workers_started, 1));
    return NULL;
}

vn_status vn_parallel(const vn_host *host, size_t count, vn_task task, void *context,
                      const vn_progress *progress, vn_error *err)
{
    job shared = {.task = task,
                  .context = context,
                  .progress = progress,
                  .count = count,
                  .workers_started = 1,
                  .failure_lock = PTHREAD_MUTEX_INITIALIZER,
                  .failed_index = SIZE_MAX};
    pthread_t threads[VN_MAX_WORKERS];
    size_t started = 0;
    /* A thread that cannot start only leaves more for the others. */
    while (started + 1 < host->workers && started + 1 < count &&
           pthread_create(&threads[started], NULL, thread_main, &shared) == 0)
        started++;
    work(&shared, 0);
    while (started)
        pthread_join(threads[--started], NULL);
    if (shared.failure.status && err)
        *err = shared.failure;
    return shared.failure.status;
}

static void *work_aside(void *argument)
{
    vn_aside *aside = argument;
    aside->status = aside->work(aside->context, &aside->failure);
    return NULL;
}

void vn_aside_start(vn_aside *aside, const vn_host *host)
{
    aside->running =
        host->workers > 1 && pthread_create(&aside->thread, NULL, work_aside, aside) == 0;
    if (!aside->running)
        work_aside(aside);
}

vn_status vn_aside_wait(vn_aside *aside, vn_status status, vn_error *err)
{
    if (aside->running)
        pthread_join(aside->thread, NULL);
    aside->running = false;
    if (!status && aside->status && err)
        *err = aside->failure;
    return status ? status : aside->status;
}
