# A soak's time per call, above a panel for each group of sensors.
# Data: a block per curve, of the time since the start and the value.
# Needs: backend, restarts, time_height, sensor_height, curves with legend[], and panels with
# panel_title[], panel_top[], panel_step[] and panel_first[]. slow_from and slow_to are optional.
gap = 16; key_font = sized(small_size + 1)
curve_colours = "#0072B2 #D55E00 #009E73 #AA4499 #997700"
panel_last(p) = p < panels ? panel_first[p + 1] - 1 : curves
floor_of(p) = bottom + (panels - p) * sensor_height

unset object
unset arrow
if (exists("slow_from")) {
    set object 1 rectangle from first slow_from, graph 0 to first slow_to, graph 1 behind \
        fillcolor rgb shade("cpu") fillstyle solid noborder
}
do for [at in restarts] {
    set arrow from first real(at), graph 0 to first real(at), graph 1 nohead \
        linecolor rgb soft_ink dashtype 3
}

set multiplot
do for [p=1:panels] {
    set bmargin at screen up(floor_of(p))
    set tmargin at screen up(floor_of(p) + (p == 1 ? time_height : sensor_height - gap))
    set yrange [-0.04 * panel_top[p]:1.08 * panel_top[p]]
    set ytics panel_step[p]
    set format x (p == panels ? "%g" : "")
    set key at screen across(left + plot_width + 8), graph 1 left top spacing 1 samplen 2 \
        font key_font maxcolumns 1
    set label 1101 panel_title[p] at screen across(20), graph 0.5 center rotate by 90 \
        textcolor rgb ink
    # Curves often coincide, so each is thinner than the one beneath it.
    first = panel_first[p]
    if (p == 1) {
        plot data index 0 title legend[1] with lines linecolor rgb colour(backend) linewidth 1.8, \
             for [i=1:(words(restarts) > 0)] keyentry title "restart" with lines \
                 linecolor rgb soft_ink dashtype 3, \
             for [i=1:exists("slow_from")] keyentry title "slowdown" with boxes \
                 fillcolor rgb shade("cpu") fillstyle solid noborder
    } else {
        plot for [i=first:panel_last(p)] data index i - 1 title legend[i] with lines \
            linecolor rgb word(curve_colours, i - first + 1) linewidth 2 - 0.3 * (i - first)
    }
    unset label
}
unset multiplot
