# What each of three timers shows, call by call.
# Data: call, then the seconds with no wait, between events, and with the wait.
# Needs: y_low, y_high, y_tics, and full_at: the call at which the queue filled, or 0.
set logscale y
set yrange [y_low:y_high]
eval "set ytics " . y_tics
if (full_at > 0) {
    set arrow from first full_at, graph 0 to first full_at, graph 1 nohead \
        linecolor rgb soft_ink dashtype 2
}
plot data using 1:4 title "With the wait" with linespoints linecolor rgb "#0072B2" linewidth 1.8 \
         pointtype 7 pointsize 0.7 * point_scale, \
     data using 1:3 title "Events" with linespoints linecolor rgb "#009E73" linewidth 1.2 \
         pointtype 8 pointsize 0.8 * point_scale, \
     data using 1:2 title "No wait" with points linecolor rgb "#D55E00" \
         pointtype 7 pointsize 0.4 * point_scale, \
     for [i=1:(full_at > 0)] keyentry title "The queue is full" with lines \
         linecolor rgb soft_ink dashtype 2
