/* The `vernier` command: it turns its flags into a job's options, runs the job, prints the result
   and sets the exit status. */
#include "commands.h"
#include "film.h"
#include "help.h"
#include "installation.h"
#include "terminal.h"

#include <malloc.h>
#include <signal.h>

vn_job_host command_host(const command_line *line, progress_bar *bar)
{
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    *bar = (progress_bar){.enabled = !line->quiet && isatty(STDERR_FILENO)};
    return VN_INIT(vn_job_host, .memory = memory / 2, .reword = with_flags,
                   .result_format = line->json ? VN_RESULT_JSON : VN_RESULT_TEXT,
                   .progress = show_progress, .user = bar, .film_frame = encode_film_frame);
}

vn_status create_job(const command_line *line, const vn_job_host *host, vn_job **job, vn_error *err)
{
    vn_status status = vn_job_create(line->command, host, job, err);
    char viewer[PATH_MAX];
    if (!status && strcmp(line->command, "share") == 0 && find_web_viewer(viewer))
        status = vn_job_set(*job, "viewer", viewer, err);
    for (size_t i = 0; !status && i < line->count; i++)
        status = vn_job_set(*job, line->settings[i].option, line->settings[i].value, err);
    return status;
}

int exit_status_of(const vn_job *job)
{
    switch (vn_job_get_outcome(job)) {
    case VN_JOB_DONE:
        return EXIT_SUCCESS;
    case VN_JOB_MISUSED:
        return EXIT_USAGE;
    case VN_JOB_CHECK_FAILED:
        return EXIT_CHECK;
    default:
        return EXIT_FAILED;
    }
}

/* Help comes after the values are checked, so that it never hides a bad one. */
static int run_command(const command *chosen, const command_line *line)
{
    progress_bar bar;
    vn_job_host host = command_host(line, &bar);
    vn_job *job = NULL;
    vn_scene *scene = NULL;
    vn_error err;
    int exit_status = EXIT_SUCCESS;
    vn_status status = create_job(line, &host, &job, &err);
    if (status) {
        report_failure(line, NULL, vn_error_code(&err), err.message);
        exit_status = EXIT_USAGE;
    } else if (line->help) {
        print_help(chosen);
    } else if (chosen->run) {
        exit_status = chosen->run(line);
    } else {
        status = vn_job_run(job, &err);
        drop_unfinished_film();
        clear_progress(&bar);
        scene = vn_job_take_scene(job);
        tell_warnings(scene);
        fputs(vn_job_result(job), stdout);
        if (status)
            tell("", err.message);
        exit_status = exit_status_of(job);
    }
    vn_job_destroy(job);
    vn_scene_destroy(scene);
    return exit_status;
}

static int read_and_run(const command *chosen, char **arguments)
{
    command_line line;
    char message[512];
    int exit_status = EXIT_USAGE;
    bool understood = read_command_line(arguments, &line, message, sizeof message);
    if (understood)
        exit_status = run_command(chosen, &line);
    else
        report_failure(&line, NULL, "bad_usage", message);
    free(line.settings);
    if (exit_status == EXIT_USAGE)
        fprintf(stderr, "Usage: vernier %s %s (--help lists the flags)\n", chosen->name,
                chosen->arguments);
    return exit_status;
}

/* Mesa's layer for choosing a device asks Wayland, which prints errors where there can be no
   session, as on a server. The library ranks the adapters itself, so that layer is needed only for
   a user's own choice. */
static void quieten_mesa(void)
{
    const char *runtime_folder = getenv("XDG_RUNTIME_DIR");
    bool may_have_session = runtime_folder && runtime_folder[0] == '/';
    bool user_chooses = getenv("MESA_VK_DEVICE_SELECT") || getenv("DRI_PRIME");
    if (!may_have_session && !user_chooses)
        setenv("NODEVICE_SELECT", "1", false);
}

static void prepare_process(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 2 << 20); /* or glibc keeps what loading has freed */
#endif
    signal(SIGXFSZ, SIG_IGN);              /* a quota then fails a write as a full disk does */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ); /* a message is then one write, not one a letter */
    use_bundled_driver();
    quieten_mesa();
}

static int dispatch(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    const command *chosen = find_command(name);
    if (chosen)
        return read_and_run(chosen, argv);
    if (strcmp(name, "--version") == 0) {
        puts("vernier " VN_VERSION);
    } else if (strcmp(name, "--man") == 0) {
        print_man_page();
    } else if (strcmp(name, "--completion") == 0) {
        print_completion();
    } else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 ||
               strcmp(name, "help") == 0) {
        const command *topic = argc > 2 ? find_command(argv[2]) : NULL;
        if (topic)
            print_help(topic);
        else
            print_overview(stdout);
    } else {
        if (*name)
            tell("there is no command ", name);
        print_overview(stderr);
        return EXIT_USAGE;
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    prepare_process();
    int exit_status = dispatch(argc, argv);
    fflush(stdout);
    if (ferror(stdout)) {
        tell("", "cannot write to standard output");
        return EXIT_FAILED;
    }
    return exit_status;
}
