# The lines of lines.gp, around the level of 1× and the band within which a race is a tie.
# Needs what lines.gp does, and tie.
set object 1000 rectangle from graph 0, first 1 / (1.0 + tie) to graph 1, first 1 + tie back \
    fillcolor rgb "#D4D4D4" fillstyle solid noborder
set arrow 1000 from graph 0, first 1 to graph 1, first 1 nohead back linecolor rgb soft_ink

tie_words = sprintf("tie band: %g%%", 100 * tie)
if (is_narrow) {
    set label 1200 tie_words at graph 1, screen up(10) right textcolor rgb soft_ink
} else {
    # Beside the plot, with the key on whichever side of it has more room.
    set label 1200 tie_words at graph 1 + 8.0 / plot_width, first 1 left textcolor rgb soft_ink
    if (y_high * y_low < 1) {
        set key at screen across(left + plot_width + 8), graph 0 left bottom
    }
}
load "lines.gp"
