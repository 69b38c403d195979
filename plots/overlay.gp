# The lines of several runs: a colour for each run, and grey for those that are just the crowd.
# Data: a block per line, of x, value, low, high.
# Needs: y_low, y_high, y_tics, line_count, and for each line hue[], dash[] and legend[].
# Setting `level` draws a line at that value. `is_dense` leaves out the points, and `has_categories`
# the lines.
set logscale y
set yrange [y_low:y_high]
eval "set ytics " . y_tics
if (exists("level")) {
    set arrow 1000 from graph 0, first level to graph 1, first level nohead back \
        linecolor rgb soft_ink
}

hue_colour(i) = word("#BBBBBB #0072B2 #D55E00 #009E73 #AA4499 #E69F00 #222222", hue[i] + 1)
hue_point(i) = exists("is_dense") || hue[i] == 0 ? -1 : \
               int(word("7 5 9 13 11 15", hue[i])) - (dash[i] > 1)
line_look = 'linecolor rgb hue_colour(i) linewidth (hue[i] ? 1.8 : 1)'
point_look = 'pointtype hue_point(i) pointsize point_scale * 0.6'

bars = 'for [i=1:line_count] data index i - 1 using 1:2:3:4 title legend[i] with yerrorbars \
            ' . line_look . ' pointtype (hue[i] ? hue_point(i) : 7) pointsize point_scale * 0.6'
if (exists("has_categories")) {
    set xtics rotate by 40 right
    set errorbars 0
    unset grid; set grid ytics back linetype 1 linecolor rgb grid_ink
    eval "plot " . bars
    exit
}

# The crowd comes first, to lie beneath. An SVG would dash the points if they were part of the line.
plot for [i=1:line_count] data index i - 1 using 1:(hue[i] ? $3 : $2):(hue[i] ? $4 : $2) notitle \
         with filledcurves fillcolor rgb hue_colour(i) fillstyle transparent solid 0.13 noborder, \
     for [is_named=0:1] for [i=1:line_count] data index i - 1 \
         using 1:((hue[i] > 0) == is_named ? $2 : y_low / 2) notitle with lines \
         @line_look dashtype dash[i], \
     for [i=1:line_count] data index i - 1 using 1:2 notitle with points @line_look @point_look, \
     for [i=1:line_count] keyentry title legend[i] with linespoints \
         @line_look @point_look dashtype dash[i]
