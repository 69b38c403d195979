/* The rows so far: what the engine writes and everything else reads. A number that was not
 * measured is NaN. A record owns its races, and a race its rows. */
#ifndef MODEL_RECORD_H
#define MODEL_RECORD_H

#include "model/catalog.h"
#include "model/key.h"
#include "model/setting.h"

/* A row's notes. In files they are one text: "caveat: A; B; note: C; D". */
struct notes {
    char caveats[256]; /* why its time may be unreliable; shown beside the verdict */
    char remarks[256]; /* its drawbacks, or why it has no time */
};

static inline bool has_caveats(const struct notes *notes)
{
    return notes->caveats[0] != '\0';
}

/* Each appends the note, unless it is already there. */
void notes_add_caveat(struct notes *notes, const char *caveat);
void notes_add_remark(struct notes *notes, const char *remark);
/* From a file, or from a backend. */
void notes_add_text(struct notes *notes, const char *text);
/* Leaves the other caveats as they are. */
void notes_remove_caveat(struct notes *notes, const char *caveat);
struct phrase notes_text(const struct notes *notes);

/* In the order of xo_side, and of xo_code up to XO_ERROR. */
#define SIDE_WORDS "cpu, gpu"
#define STATUS_WORDS "ok, unsupported, out-of-memory, wrong, timeout, crashed, error"

#define ORIGIN_MEASURED "measured"
/* What the origin of a row starts with, if its time lies between recorded ones. */
#define ORIGIN_ESTIMATED "estimated"
/* The backend of a placeholder: a row that says why a side has no candidate. */
#define NO_BACKEND "none"

/* Begins the remark of a candidate that was not raced, to save time. */
#define CUT_SHORT "not tried: "
/* No team of threads starts and joins in less. */
#define MIN_FORK_S 1e-6

struct estimate {
    double value, low, high;
};

enum phase { PHASE_UPLOAD, PHASE_LAUNCH, PHASE_COMPUTE, PHASE_DOWNLOAD, PHASE_COUNT };

/* Of the GPU, while a row was measured. */
struct throttling {
    unsigned reasons; /* XO_THROTTLED_BY_HEAT and the like */
    double clock_hz;  /* when it was last seen throttled */
};

struct measurement {
    char backend[XO_NAME_BYTES];
    struct backend_info info; /* stored in the manifest */
    xo_side side;
    struct setting setting;
    char origin[160]; /* ORIGIN_MEASURED, or where it was recorded */
    xo_code status;
    bool is_chosen; /* as its side's or backend's best, by an earlier attempt's samples */
    int64_t iterations;
    int64_t
        process; /* rows with different numbers were timed in different processes; 0 if not known */
    struct estimate time_s;
    double time_p99_s, time_p999_s, time_max_s; /* where calls are timed singly */
    double deadline_s, misses;                  /* how many of its calls took longer than that */
    double setup_s;   /* this candidate's: planning, resident uploads, a slow first call */
    double startup_s; /* once per process: its library, and on the GPU the context */
    double gflops, gb_per_s, elements_per_s;
    double phase_s[PHASE_COUNT]; /* for the best setting of a GPU backend; they add up */
    double residual;
    double reference_s; /* of the CPU's reference work during its race, or on the GPU the link's */
    struct notes notes;
    struct throttling throttling; /* not stored; the notes record it as text */
};

/* The measured numbers of a row, in the order of their columns. */
enum quantity_id {
    QUANTITY_TIME,
    QUANTITY_TIME_LOW,
    QUANTITY_TIME_HIGH,
    QUANTITY_TIME_P99,
    QUANTITY_SETUP,
    QUANTITY_STARTUP,
    QUANTITY_GFLOPS,
    QUANTITY_BANDWIDTH,
    QUANTITY_ELEMENTS,
    QUANTITY_UPLOAD,
    QUANTITY_LAUNCH,
    QUANTITY_COMPUTE,
    QUANTITY_DOWNLOAD,
    QUANTITY_RESIDUAL,
    QUANTITY_TIME_P999,
    QUANTITY_TIME_MAX,
    QUANTITY_DEADLINE,
    QUANTITY_MISSES,
    QUANTITY_COUNT
};

/* A stored run may lack this one and all after it. */
#define FIRST_OPTIONAL_QUANTITY QUANTITY_TIME_P999

struct quantity {
    const char *name; /* of its column, and of its JSON key */
    size_t offset;
    int power_of_time; /* 1 for a part of the time, -1 for a rate, 0 if it does not follow it */
    bool decides_verdicts;
};

extern const struct quantity QUANTITIES[QUANTITY_COUNT];
double quantity_of(const struct measurement *row, enum quantity_id id);

/* One attempt at one race. */
struct race {
    struct race_key key;
    int attempt;
    double tie; /* the band, as a fraction, that a speed-up must clear to be a win */
    struct measurement *rows;
    size_t row_count;
};

struct record {
    struct race *races; /* every complete attempt, in the order of measuring */
    size_t race_count;
    void *index; /* kept by record_add; it also serves a copy that has a lower race_count */
};

/* A row with no numbers yet. */
struct measurement measurement_of(const char *backend, xo_side side, struct setting setting);
/* Also scales its rates and phases to match. */
void measurement_set_time(struct measurement *row, struct estimate time_s);
/* From its time. */
void measurement_set_rates(struct measurement *row, const xo_work *work);
/* Clears the row's numbers, and records the status and its message. */
void measurement_fail(struct measurement *row, xo_status why);

/* From another machine. An estimated row is that too. */
bool measurement_is_recorded(const struct measurement *row);
static inline bool measurement_is_cut_short(const struct measurement *row)
{
    return row->status == XO_UNSUPPORTED &&
           strncmp(row->notes.remarks, CUT_SHORT, strlen(CUT_SHORT)) == 0;
}
bool measurement_is_estimated(const struct measurement *row);
/* Wrong, crashed and the like, as opposed to declined or too large. */
bool measurement_is_fault(const struct measurement *row);
bool measurement_is_placeholder(const struct measurement *row);

void race_add_placeholder(struct race *race, xo_side side, xo_status why);
/* The latest process that timed one of its rows on this machine; 1 if none says. */
int64_t race_process(const struct race *race);
/* That of the last race. */
int64_t record_process(const struct record *record);

bool is_same_candidate(const struct measurement *a, const struct measurement *b);
/* The row of the same candidate as `like`, or NULL. */
const struct measurement *race_row(const struct race *race, const struct measurement *like);

/* Takes over the race's rows. Pointers to the record's races do not survive this. */
void record_add(struct record *record, const struct race *race);
/* The given attempt, or with 0 the last one. NULL if there is none. */
const struct race *record_find(const struct record *record, const struct race_key *key,
                               int attempt);
/* The first race of the same problem and scenario, in whatever sweep. NULL if there is none. */
const struct race *record_find_same(const struct record *record, const struct race_key *key);
/* The next such race after `race`. */
const struct race *record_next_same(const struct record *record, const struct race_key *key,
                                    const struct race *race);
void record_release(struct record *record);

#endif
