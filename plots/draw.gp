# Lays out the page and draws NAME.dat in each format, with the script that `kind` names.
# Needs: name, kind, x_title, y_title, x_low, x_high, x_tics. Setting x_is_linear makes it so.
data = name . ".dat"

line_height(n) = heading_role[n] eq "title" ? 1.5 * title_size : 1.5 * text_size
heading_end(last) = 10 + (sum [n=1:last] line_height(n))
top = heading_end(headings) + 14 + flag_rows * flag_height
key_height = key_rows * key_row_height
bottom = bottom + key_height
width = int(left + plot_width + right)
height = int(top + plot_height + bottom)
across(px) = 1.0 * px / width
up(px) = 1.0 * px / height

set lmargin at screen across(left)
set rmargin at screen across(left + plot_width)
if (!exists("x_is_linear")) { set logscale x }
set xrange [x_low:x_high]

do for [format in formats] {
    page_font = font_name . sized(text_size)
    if (format eq "svg") {
        set terminal svg size width, height noenhanced font page_font background "white" rounded
        point_scale = 1.0
    }
    # Cairo takes font sizes in points, of which a pixel is 0.75.
    if (format eq "png") {
        set terminal pngcairo size int(width * png_scale), int(height * png_scale) noenhanced \
            font page_font background "white" rounded fontscale 0.75 * png_scale \
            linewidth png_scale dashlength 2 * png_scale
        point_scale = 1.35 * png_scale
    }
    if (format eq "pdf") {
        set terminal pdfcairo size width / 96.0, height / 96.0 noenhanced font page_font \
            background "white" rounded fontscale 0.5625 linewidth 0.75
        point_scale = 0.9
    }
    set output name . "." . format

    do for [n=1:headings] {
        is_title = heading_role[n] eq "title"
        set label 1000 + n heading[n] left \
            at screen across(16), screen 1 - up(heading_end(n) - line_height(n) / 2) \
            font (is_title ? bold(title_size) : sized(text_size)) \
            textcolor rgb (is_title ? ink : soft_ink)
    }
    set label 1100 x_title at graph 0.5, screen up(key_height + 16) center textcolor rgb ink
    set label 1101 y_title at screen across(y_title_at), graph 0.5 center \
        rotate by 90 textcolor rgb ink
    set bmargin at screen up(bottom)
    set tmargin at screen up(bottom + plot_height)
    set key at screen across(left + plot_width + 8), graph 1 left top
    if (is_narrow) { set key at screen across(8), screen up(key_height + 4) left top }
    eval "set xtics " . x_tics
    load kind . ".gp"
    unset output
}
