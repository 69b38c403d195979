# A line per backend, over the band of its interval: the time and the rate charts.
# Data: a block per line, of size, value, low, high.
# Needs: y_low, y_high, y_tics, and for each line backend[], legend[] and dash[].
set logscale y
set yrange [y_low:y_high]
eval "set ytics " . y_tics

# Lines and points are plotted apart, or an SVG would dash the points' outlines too.
line_look = 'linecolor rgb colour(backend[i]) linewidth 1.8'
point_look = 'pointtype point(backend[i]) pointsize point_scale * point_size(backend[i])'
plot for [i=1:|backend|] data index i - 1 using 1:3:4 notitle with filledcurves \
         fillcolor rgb colour(backend[i]) fillstyle transparent solid 0.2 noborder, \
     for [i=1:|backend|] data index i - 1 using 1:2 notitle with lines \
         @line_look dashtype dash[i], \
     for [i=1:|backend|] data index i - 1 using 1:2 notitle with points @line_look @point_look, \
     for [i=1:|backend|] keyentry title legend[i] with linespoints \
         @line_look @point_look dashtype dash[i]
