# The phases of a process from top to bottom, each bar starting where the one before it ended.
# Data: row, the build's place in `builds`, from and to in seconds, the bar's label, the row's.
# Needs: rows, builds, legend[].
build_colour(b) = b eq "native" ? "#0072B2" : b eq "debug" ? "#AA4499" : \
                  b eq "ptx-cold" ? "#117733" : b eq "ptx-warm" ? "#88CCAA" : \
                  b eq "cpu-cold" ? "#D55E00" : "#E69F00"
count = words(builds)
bar = 1.0 / (count + 0.8)
middle(row, place) = row + (place - (count + 1) / 2.0) * bar
# A bar that is thinner than a pixel would vanish.
visible(from, to) = to - from > x_high / plot_width ? to : from + x_high / plot_width

set yrange [rows + 0.5:0.5]
set format x (x_high < 1 ? "%.0s %cs" : "%g s")
set ytics () scale 0
unset grid
set grid xtics back linetype 1 linecolor rgb grid_ink linewidth 1
do for [row=1:rows:2] {
    set object row rectangle from graph 0, first row - 0.5 to graph 1, first row + 0.5 behind \
        fillcolor rgb "#F5F5F5" fillstyle solid noborder
}
set arrow 1 from graph 0, first rows - 0.5 to graph 1, first rows - 0.5 nohead \
    linecolor rgb soft_ink

plot for [i=1:count] data using ($2 == i ? $3 : NaN):1:3:(visible($3, $4)): \
         (middle($1, i) - 0.45 * bar):(middle($1, i) + 0.45 * bar):yticlabels(6) title legend[i] \
         with boxxyerror fillcolor rgb build_colour(word(builds, i)) fillstyle solid noborder, \
     data using 4:(middle($1, $2)):5 notitle with labels left offset 0.6, 0 \
         font sized(small_size) textcolor rgb ink
