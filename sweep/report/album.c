#include "report/album.h"

#include "base/memory.h"
#include "report/chart_folder.h"

#include <stdlib.h>

xo_status album_open(struct album *album, const char *run_folder)
{
    *album = (struct album){.folder = path_join(run_folder, "charts"), .status = xo_ok()};
    return chart_folder_prepare(album->folder.text);
}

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

void album_add(struct album *album, const char *name, struct chart_kind kind, struct chart chart)
{
    struct drawing drawing = {0};
    TEXT_SET(drawing.name, name);
    char *script = NULL, *data = NULL;
    size_t script_bytes, data_bytes;
    chart.script = required(open_memstream(&script, &script_bytes));
    chart.data = required(open_memstream(&data, &data_bytes));
    chart_begin(&chart, drawing.name);
    const bool has_content = kind.write(&chart);
    chart_end(&chart, kind.script);
    fclose(chart.script);
    fclose(chart.data);
    if (has_content) {
        const xo_status status = chart_folder_save(album->folder.text, drawing.name, script, data);
        if (status.code == XO_OK)
            add_drawing(album, &drawing, kind.interest);
        note_status(album, status);
    }
    free(script);
    free(data);
}

xo_status album_finish(struct album *album, struct charts_outcome *outcome)
{
    const char *folder = album->folder.text;
    *outcome = (struct charts_outcome){0};
    chart_folder_prune(folder, album->drawings, album->count);
    outcome->written = album->count;

    const struct path gnuplot = gnuplot_find();
    outcome->lacks_gnuplot = gnuplot.text[0] == '\0';
    if (!outcome->lacks_gnuplot)
        note_status(album, gnuplot_draw(gnuplot.text, folder, album->drawings, album->count));
    if (album->count > 0 && album->drawings[album->first].is_drawn)
        outcome->first = drawing_file(folder, album->drawings[album->first].name, "svg");
    free(album->drawings);
    return album->status;
}
