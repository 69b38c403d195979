# One backend's time per call, above the share that each phase has of it.
# Data: size, the two edges of its bar, the total, then the four phases.
# Needs: backend, legend, y_low, y_high, y_tics.
array phase_name[4] = ["upload", "launch and wait", "compute", "download"]
shares_height = 0.58 * plot_height
share_to(last) = 100 * (sum [n=1:last] column(4 + n)) / column(4)
share(n) = 100 * column(4 + n) / column(4)
bar_width(from, to) = plot_width * log(to / from) / log(1.0 * x_high / x_low)
has_room(n) = bar_width(column(2), column(3)) > 2.8 * small_size && \
              share(n) / 100 * shares_height > 1.3 * small_size

set multiplot

set tmargin at screen up(bottom + shares_height)
unset logscale y
set yrange [0:100]
set ytics ("0%%" 0, "25%%" 25, "50%%" 50, "75%%" 75, "100%%" 100)
unset grid
plot for [i=4:1:-1] data using 1:(0):2:3:(share_to(i) - share(i)):(share_to(i)) \
         title phase_name[i] with boxxyerror linewidth 0.5 \
         fillcolor rgb word(phase_colours, i) fillstyle solid border linecolor rgb "white", \
     for [i=1:4] data using (sqrt($2 * $3)):(share_to(i) - share(i) / 2): \
         (has_room(i) ? sprintf("%.0f%%", share(i)) : "") notitle with labels \
         font sized(small_size) textcolor rgb word(phase_inks, i)

unset label
set bmargin at screen up(bottom + shares_height + 40)
set tmargin at screen up(bottom + plot_height)
set label 1101 "Time per call" at screen across(20), graph 0.5 center rotate by 90 textcolor rgb ink
set logscale y
set yrange [y_low:y_high]
eval "set ytics " . y_tics
set grid xtics ytics
plot data using 1:4 title legend with linespoints linecolor rgb colour(backend) linewidth 1.8 \
    pointtype point(backend) pointsize point_scale * point_size(backend)

unset multiplot
