#include "store/run_folder.h"

#include "base/json.h"
#include "base/memory.h"
#include "store/csv_lines.h"
#include "store/manifest.h"
#include "store/measurements.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MANIFEST_FILE "manifest.json"
#define CONFIG_FILE "config.ini"

xo_status run_folder_name_new(const char *parent, const char *stem, struct path *path)
{
    char stamp[32];
    struct tm now;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &now));
    XO_TRY(make_folders(parent));
    for (int twin = 0;; twin++) {
        *path = path_join(parent,
                          phrase_of("%.100s-%s%s%.0d", stem, stamp, twin ? "-" : "", twin).text);
        if (mkdir(path->text, 0777) == 0)
            return xo_ok();
        if (errno != EEXIST)
            return file_failure(XO_ERROR, "create", path->text);
    }
}

static const char *const ROWS_FILES[RUN_KIND_COUNT] = {MEASUREMENTS_FILE, STARTUP_FILE, SOAK_FILE,
                                                       TIMERS_FILE};

xo_status run_folder_kind(const char *path, enum run_kind *kind)
{
    for (*kind = 0; *kind < RUN_KIND_COUNT; ++*kind)
        if (path_exists(path_join(path, ROWS_FILES[*kind]).text))
            return xo_ok();
    return xo_fail(XO_BAD_INPUT, "%s is not a run folder: %s", path,
                   path_exists(path) ? "it has no " MEASUREMENTS_FILE : "it does not exist");
}

xo_status run_folder_manifest(const char *path, json_t **manifest)
{
    return read_manifest(path_join(path, MANIFEST_FILE).text, manifest);
}

static xo_status require_sweep(const char *path)
{
    enum run_kind kind = RUN_SWEEP;
    XO_TRY(run_folder_kind(path, &kind));
    if (kind != RUN_SWEEP)
        return xo_fail(XO_BAD_INPUT, "%s holds %s, and no sweep", path, ROWS_FILES[kind]);
    return xo_ok();
}

xo_status run_folder_read(const char *path, json_t **manifest, struct record *record)
{
    bool is_clean = false;
    XO_TRY(require_sweep(path));
    XO_TRY(run_folder_manifest(path, manifest));
    return read_measurements(path_join(path, MEASUREMENTS_FILE).text, record, &is_clean);
}

struct config run_folder_config(const char *path)
{
    struct config config = {0};
    if (config_read(&config, path_join(path, CONFIG_FILE).text).code != XO_OK ||
        config_expand(&config).code != XO_OK)
        config_release(&config);
    return config;
}

/* Written out again, so that a key which a later release adds is no difference. */
static xo_status add_config_differences(struct differences *differences, const char *path,
                                        const char *now)
{
    struct config config = {0};
    xo_status status = config_read(&config, path_join(path, CONFIG_FILE).text);
    if (status.code == XO_OK)
        status = config_expand(&config);
    if (status.code == XO_OK) {
        char *then = config_text(&config);
        differences_of_configs(differences, then, now);
        free(then);
    }
    config_release(&config);
    return status;
}

xo_status run_folder_check_sameness(const char *path, const json_t *manifest,
                                    const char *config_text)
{
    json_t *old_manifest = NULL;
    struct differences differences = {0};
    XO_TRY(require_sweep(path));
    XO_TRY(run_folder_manifest(path, &old_manifest));
    manifest_differences(&differences, old_manifest, manifest);
    json_decref(old_manifest);
    XO_TRY(add_config_differences(&differences, path, config_text));
    return differences_status(&differences);
}

/* A line that lacks only the end of its note would pass for whole. A file that does not start as
 * this program writes it has been saved by another, and is the reader's to judge. */
static xo_status cut_torn_line(const char *path)
{
    char *text = NULL, *header = NULL;
    size_t bytes = 0, header_bytes = 0;
    XO_TRY(read_file(path, MOST_SHEET_BYTES, &text, &bytes));
    FILE *out = required(open_memstream(&header, &header_bytes));
    write_sheet_header(out, &MEASUREMENTS_SHEET);
    fclose(out);
    const char *last_break = memrchr(text, '\n', bytes);
    const bool is_ours =
        strncmp(text, header, last_break != NULL ? header_bytes : strlen(text)) == 0;
    xo_status status = xo_ok();
    if (is_ours && last_break == NULL)
        status = replace_file_with_text(path, header);
    else if (is_ours && truncate(path, last_break + 1 - text) != 0)
        status = file_failure(XO_ERROR, "write", path);
    free(header);
    free(text);
    return status;
}

static xo_status resume(const char *path, const json_t *manifest, const char *config_text,
                        struct record *record)
{
    const struct path rows = path_join(path, MEASUREMENTS_FILE);
    bool is_clean = false;
    XO_TRY(run_folder_check_sameness(path, manifest, config_text));
    XO_TRY(cut_torn_line(rows.text));
    XO_TRY(read_measurements(rows.text, record, &is_clean));
    /* The rows of a race that was cut short would be mistaken for those of its next try. */
    return is_clean ? xo_ok() : replace_file(rows.text, write_measurements, record);
}

/* What replace_file was writing when its process was killed: NAME.PID.partial. */
static void remove_leftovers(const char *path)
{
    DIR *listing = opendir(path);
    if (listing == NULL)
        return;
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        struct phrase name = phrase_of("%s", entry->d_name);
        char *ending = strrchr(name.text, '.');
        if (ending == NULL || strcmp(ending, ".partial") != 0)
            continue;
        *ending = '\0';
        const char *number = strrchr(name.text, '.');
        const pid_t writer = number != NULL ? (pid_t)strtol(number + 1, NULL, 10) : 0;
        if (writer > 0 && kill(writer, 0) != 0 && errno == ESRCH)
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
}

static void write_header(FILE *out, const void *sheet)
{
    write_sheet_header(out, sheet);
}

/* The rows come last: a folder that has them has the rest. */
static xo_status start(const char *path, const struct sheet *sheet, const json_t *manifest,
                       const char *config_text)
{
    const struct path config = path_join(path, CONFIG_FILE), facts = path_join(path, MANIFEST_FILE);
    json_t *earlier = NULL;
    const bool was_begun = read_manifest(facts.text, &earlier).code == XO_OK;
    json_decref(earlier);
    if (!was_begun && (path_exists(config.text) || path_exists(facts.text)))
        return xo_fail(XO_BAD_INPUT, "%.400s would be overwritten; give --out another folder",
                       path_exists(facts.text) ? facts.text : config.text);
    XO_TRY(replace_file(facts.text, write_json, manifest));
    if (config_text != NULL)
        XO_TRY(replace_file_with_text(config.text, config_text));
    return replace_file(path_join(path, sheet->file).text, write_header, sheet);
}

/* Some network file systems have no locks, which is no reason to refuse them. */
static xo_status lock(int fd, const char *path)
{
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return xo_fail(XO_BAD_INPUT, "another crossover is writing %s", path);
    return xo_ok();
}

/* Over NFS, other machines see the lock on a file, but not that on a folder. */
static xo_status open_rows(struct run_folder *folder)
{
    const struct path rows = path_join(folder->path.text, folder->sheet->file);
    if (folder->rows_fd >= 0)
        close(folder->rows_fd);
    folder->rows_fd = open(rows.text, O_WRONLY | O_APPEND | O_CLOEXEC);
    return folder->rows_fd >= 0 ? lock(folder->rows_fd, folder->path.text)
                                : file_failure(XO_ERROR, "write", rows.text);
}

static xo_status take(struct run_folder *folder, bool resumes, const json_t *manifest,
                      const char *config_text, struct record *record)
{
    const char *path = folder->path.text;
    enum run_kind kind = RUN_SWEEP;
    XO_TRY(lock(folder->lock_fd, path));
    const bool holds_run = run_folder_kind(path, &kind).code == XO_OK;
    if (holds_run && !resumes)
        return xo_fail(XO_BAD_INPUT, "%s already holds a run; name another folder%s", path,
                       kind == RUN_SWEEP ? ", or carry on with run --resume" : "");
    if (holds_run && kind == RUN_SWEEP)
        XO_TRY(open_rows(folder));
    XO_TRY(holds_run ? status_at("cannot resume", resume(path, manifest, config_text, record))
                     : start(path, folder->sheet, manifest, config_text));
    remove_leftovers(path);
    remove_leftovers(path_join(path, "charts").text);
    return open_rows(folder);
}

static xo_status open_locked(struct run_folder *folder, const char *path, bool resumes,
                             const json_t *manifest, const char *config_text, struct record *record)
{
    XO_TRY(make_folders(path));
    folder->path = path_join("", path);
    folder->rows_fd = -1;
    folder->lock_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock_fd < 0)
        return file_failure(XO_ERROR, "open", path);
    const xo_status status = take(folder, resumes, manifest, config_text, record);
    folder->is_open = status.code == XO_OK;
    if (!folder->is_open && folder->rows_fd >= 0)
        close(folder->rows_fd);
    if (!folder->is_open)
        close(folder->lock_fd);
    return status;
}

xo_status run_folder_open(struct run_folder *folder, const char *path, bool resumes,
                          const json_t *manifest, const char *config_text, struct record *record)
{
    folder->sheet = &MEASUREMENTS_SHEET;
    return open_locked(folder, path, resumes, manifest, config_text, record);
}

xo_status run_folder_start(struct run_folder *folder, const char *path, const struct sheet *sheet,
                           const json_t *manifest, const char *config_text)
{
    folder->sheet = sheet;
    return open_locked(folder, path, false, manifest, config_text, NULL);
}

/* Frees `text`. */
static xo_status append_whole(const struct run_folder *folder, char *text, size_t bytes)
{
    const off_t whole = lseek(folder->rows_fd, 0, SEEK_END);
    xo_status status = xo_ok();
    for (size_t done = 0; done < bytes && status.code == XO_OK;) {
        const ssize_t written = write(folder->rows_fd, text + done, bytes - done);
        if (written < 0)
            status = file_failure(XO_ERROR, "write",
                                  path_join(folder->path.text, folder->sheet->file).text);
        done += written > 0 ? (size_t)written : 0;
    }
    free(text);
    if (status.code != XO_OK && ftruncate(folder->rows_fd, whole) != 0)
        return xo_fail(XO_ERROR, "%.400s; its last race is incomplete", status.message);
    return status;
}

xo_status run_folder_append(const struct run_folder *folder, const struct race *race)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = required(open_memstream(&text, &bytes));
    write_race(out, race);
    fclose(out);
    return append_whole(folder, text, bytes);
}

xo_status run_folder_append_line(const struct run_folder *folder, const void *line)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = required(open_memstream(&text, &bytes));
    write_sheet_line(out, folder->sheet, line);
    fclose(out);
    return append_whole(folder, text, bytes);
}

xo_status run_folder_close(struct run_folder *folder)
{
    if (!folder->is_open)
        return xo_ok();
    folder->is_open = false;
    /* A network file system may report a full disk only now. */
    const xo_status status =
        close(folder->rows_fd) == 0
            ? xo_ok()
            : file_failure(XO_ERROR, "write",
                           path_join(folder->path.text, folder->sheet->file).text);
    close(folder->lock_fd);
    return status;
}
