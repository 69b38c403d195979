#include "report/charts.h"

#include "base/memory.h"
#include "report/chart_folder.h"
#include "report/chart_text.h"
#include "report/chart_winners.h"

#include <stdlib.h>

/* How good a chart is to look at first. */
enum interest { DETAIL, MAP, TIMES, CROSSOVER };

struct kind {
    const char *name, *script;
    bool (*write)(struct chart *chart);
    enum interest interest; /* CROSSOVER only if the curve has one */
};

static const struct kind KINDS[] = {
    {"time", "lines", chart_time, TIMES},
    {"rate", "lines", chart_rate, DETAIL},
    {"speedup", "speedup", chart_speedup, CROSSOVER},
    {"ranking", "speedup", chart_ranking, DETAIL},
    {"phases", "phases", chart_phases, DETAIL},
    {"map", "map", chart_map, MAP},
};

/* The charts saved so far. */
struct album {
    struct path folder;
    struct drawing *drawings;
    size_t count, first;
    enum interest first_interest;
    xo_status status; /* the first failure */
};

static void note_status(struct album *album, xo_status status)
{
    if (album->status.code == XO_OK)
        album->status = status;
}

static void add_drawing(struct album *album, const struct drawing *drawing, enum interest interest)
{
    if (interest > album->first_interest) {
        album->first = album->count;
        album->first_interest = interest;
    }
    APPEND(album->drawings, album->count, *drawing);
}

static void add_chart(struct album *album, const struct kind *kind, struct chart chart)
{
    struct drawing drawing = {0};
    TEXT_SET(drawing.name,
             phrase_of("%s-%s", chart_stem(curve_key(chart.curves)).text, kind->name).text);
    char *script = NULL, *data = NULL;
    size_t script_bytes, data_bytes;
    chart.script = required(open_memstream(&script, &script_bytes));
    chart.data = required(open_memstream(&data, &data_bytes));
    chart_begin(&chart, drawing.name);
    const bool has_content = kind->write(&chart);
    chart_end(&chart, kind->script);
    fclose(chart.script);
    fclose(chart.data);
    if (has_content) {
        const xo_status status = chart_folder_save(album->folder.text, drawing.name, script, data);
        const bool is_dull = kind->interest == CROSSOVER && !curve_has_crossover(chart.curves);
        if (status.code == XO_OK)
            add_drawing(album, &drawing, is_dull ? DETAIL : kind->interest);
        note_status(album, status);
    }
    free(script);
    free(data);
}

static void add_charts(struct album *album, const struct curves *curves,
                       const struct machine *machine)
{
    for (size_t begin = 0, end = 0; begin < curves->count; begin = end) {
        const struct curve *curve = &curves->items[end++];
        const struct race_key *key = curve_key(curve);
        const bool is_map = key->size2 != 0;
        while (is_map && end < curves->count &&
               compare_maps(key, curve_key(&curves->items[end])) == 0)
            end++;
        const struct chart chart = {
            .curves = curve, .curve_count = end - begin, .machine = machine};
        for (const struct kind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++)
            if (kind->write == chart_map ? is_map : !is_map && curve->race_count > 1)
                add_chart(album, kind, chart);
    }
}

xo_status charts_write(const char *run_folder, const struct curves *curves,
                       const struct machine *machine, struct charts_outcome *outcome)
{
    *outcome = (struct charts_outcome){0};
    struct album album = {.folder = path_join(run_folder, "charts"), .status = xo_ok()};
    const char *folder = album.folder.text;
    XO_TRY(chart_folder_prepare(folder));
    add_charts(&album, curves, machine);
    chart_folder_prune(folder, album.drawings, album.count);
    outcome->written = album.count;

    const struct path gnuplot = gnuplot_find();
    outcome->lacks_gnuplot = gnuplot.text[0] == '\0';
    if (!outcome->lacks_gnuplot)
        note_status(&album, gnuplot_draw(gnuplot.text, folder, album.drawings, album.count));
    if (album.count > 0 && album.drawings[album.first].is_drawn)
        outcome->first = drawing_file(folder, album.drawings[album.first].name, "svg");
    free(album.drawings);
    return album.status;
}
