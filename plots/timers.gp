# What each of three timers shows, call by call.
# Data: call, then the seconds with no wait, between events, and with the wait.
# Needs: y_low, y_high, y_tics.
set logscale y
set yrange [y_low:y_high]
eval "set ytics " . y_tics
plot data using 1:4 title "With the wait" with linespoints linecolor rgb "#0072B2" linewidth 1.8 \
         pointtype 7 pointsize 0.7 * point_scale, \
     data using 1:3 title "Events" with linespoints linecolor rgb "#009E73" linewidth 1.2 \
         pointtype 8 pointsize 0.8 * point_scale, \
     data using 1:2 title "No wait" with points linecolor rgb "#D55E00" \
         pointtype 7 pointsize 0.4 * point_scale
