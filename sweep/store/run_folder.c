#include "store/run_folder.h"

#include "base/json.h"
#include "base/memory.h"
#include "store/manifest.h"
#include "store/measurements.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MANIFEST_FILE "manifest.json"
#define CONFIG_FILE "config.ini"

enum { MOST_STORED_CONFIG_BYTES = 64 << 20 };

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

static xo_status read_both(const char *path, json_t **manifest, struct record *record,
                           bool *is_clean)
{
    const struct path rows = path_join(path, MEASUREMENTS_FILE);
    enum run_kind kind = RUN_SWEEP;
    XO_TRY(run_folder_kind(path, &kind));
    if (kind != RUN_SWEEP)
        return xo_fail(XO_BAD_INPUT, "%s holds %s, and no sweep", path, ROWS_FILES[kind]);
    XO_TRY(run_folder_manifest(path, manifest));
    return read_measurements(rows.text, record, is_clean);
}

xo_status run_folder_read(const char *path, json_t **manifest, struct record *record)
{
    bool is_clean = false;
    return read_both(path, manifest, record, &is_clean);
}

struct config run_folder_config(const char *path)
{
    struct config config = {0};
    if (config_read(&config, path_join(path, CONFIG_FILE).text).code != XO_OK ||
        config_expand(&config).code != XO_OK)
        config_release(&config);
    return config;
}

static xo_status texts_agree(const char *then, const char *now)
{
    size_t same = 0, line_start = 0;
    for (; then[same] == now[same] && then[same] != '\0'; same++)
        line_start = then[same] == '\n' ? same + 1 : line_start;
    if (then[same] == now[same])
        return xo_ok();
    then += line_start;
    now += line_start;
    return xo_fail(XO_BAD_INPUT, "its config has '%.*s' where this one has '%.*s'",
                   (int)strcspn(then, "\n"), then, (int)strcspn(now, "\n"), now);
}

static xo_status resume(const char *path, const json_t *manifest, const char *config_text,
                        struct record *record)
{
    json_t *old_manifest = NULL;
    char *old_config = NULL;
    size_t bytes = 0;
    bool is_clean = false;
    xo_status status = read_both(path, &old_manifest, record, &is_clean);
    if (status.code == XO_OK)
        status = read_file(path_join(path, CONFIG_FILE).text, MOST_STORED_CONFIG_BYTES, &old_config,
                           &bytes);
    if (status.code == XO_OK)
        status = texts_agree(old_config, config_text);
    if (status.code == XO_OK)
        status = manifests_agree(old_manifest, manifest);
    /* The rows of a race that was cut short would be mistaken for those of its next try. */
    if (status.code == XO_OK && !is_clean)
        status = replace_file(path_join(path, MEASUREMENTS_FILE).text, write_measurements, record);
    json_decref(old_manifest);
    free(old_config);
    return status_at(phrase_of("cannot resume %.200s", path).text, status);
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
    if (path_exists(config.text) && !path_exists(facts.text))
        return xo_fail(XO_BAD_INPUT, "%s would be overwritten; give --out another folder",
                       config.text);
    XO_TRY(replace_file(facts.text, write_json, manifest));
    if (config_text != NULL)
        XO_TRY(replace_file_with_text(config.text, config_text));
    return replace_file(path_join(path, sheet->file).text, write_header, sheet);
}

static xo_status take(struct run_folder *folder, bool resumes, const json_t *manifest,
                      const char *config_text, struct record *record)
{
    const char *path = folder->path.text;
    const struct path rows = path_join(path, folder->sheet->file);
    enum run_kind kind = RUN_SWEEP;
    /* Some network file systems have no locks, which is no reason to refuse them. */
    if (flock(folder->lock_fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return xo_fail(XO_BAD_INPUT, "another crossover is writing %s", path);
    const bool holds_run = run_folder_kind(path, &kind).code == XO_OK;
    if (holds_run && !resumes)
        return xo_fail(XO_BAD_INPUT, "%s already holds a run; name another folder%s", path,
                       kind == RUN_SWEEP ? ", or carry on with run --resume" : "");
    XO_TRY(holds_run ? resume(path, manifest, config_text, record)
                     : start(path, folder->sheet, manifest, config_text));
    folder->rows_fd = open(rows.text, O_WRONLY | O_APPEND | O_CLOEXEC);
    return folder->rows_fd >= 0 ? xo_ok() : file_failure(XO_ERROR, "write", rows.text);
}

static xo_status open_locked(struct run_folder *folder, const char *path, bool resumes,
                             const json_t *manifest, const char *config_text, struct record *record)
{
    XO_TRY(make_folders(path));
    folder->path = path_join("", path);
    folder->lock_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock_fd < 0)
        return file_failure(XO_ERROR, "open", path);
    const xo_status status = take(folder, resumes, manifest, config_text, record);
    folder->is_open = status.code == XO_OK;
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
