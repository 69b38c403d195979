# A line per backend, over the band of its interval: the time and the rate charts.
# Data: a block per line, of size, value, low, high.
# Needs: y_low, y_high, y_tics, and for each line backend[], legend[] and dash[].
set logscale y
set yrange [y_low:y_high]
eval "set ytics " . y_tics

plot for [i=1:|backend|] data index i - 1 using 1:3:4 notitle with filledcurves \
         fillcolor rgb colour(backend[i]) fillstyle transparent solid 0.2 noborder, \
     for [i=1:|backend|] data index i - 1 using 1:2 title legend[i] with linespoints \
         linecolor rgb colour(backend[i]) linewidth 1.8 dashtype dash[i] \
         pointtype point(backend[i]) pointsize point_scale * point_size(backend[i])
