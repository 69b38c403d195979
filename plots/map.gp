# A cell for each N and P, coloured by who wins and by how much, or by time if there is no verdict.
# Data: N, P, the cell's four edges, value, winner, label; then the border of the GPU's wins.
# Needs: has_verdicts, has_border, and the _low, _high and _tics of y and of colour.
set logscale y
set yrange [y_low:y_high]
eval "set ytics " . y_tics
set logscale cb
set cbrange [colour_low:colour_high]
eval "set cbtics " . colour_tics
unset grid
unset key

# Even a narrow win has its side's tint. The ends stay light enough for dark text.
if (has_verdicts) {
    set palette defined (0 "#E8802A", 0.499 "#FDEBD7", 0.501 "#DDEBF7", 1 "#3F8FCB")
} else {
    set palette defined (0 "#F7F5FA", 1 "#9A86C4")
}
set colorbox vertical user origin screen across(left + plot_width + 16), screen up(bottom) \
    size screen across(14), screen up(plot_height - 24) noborder
set label 1200 (has_verdicts ? "Wins by" : "Best time per call") \
    at screen across(left + plot_width + 16), screen up(bottom + plot_height - 6) textcolor rgb ink
if (has_verdicts) {
    set label 1201 "bold: the GPU wins" at screen across(left + plot_width + 16), screen up(16) \
        font bold(small_size) textcolor rgb ink
}

is_undecided(winner) = winner eq "tie" || winner eq "unsure"
cells = 'data index 0 using 1:2:3:4:5:6:7 with boxxyerror linewidth 0.5 \
             fillcolor palette fillstyle solid border linecolor rgb "white", \
         data index 0 using 1:2:3:(is_undecided(strcol(8)) ? $4 : $3):5:6 with boxxyerror \
             fillcolor rgb shade("tie") fillstyle solid noborder, \
         for [is_gpu=0:1] data index 0 using (sqrt($3 * $4)):(sqrt($5 * $6)): \
             ((strcol(8) eq "gpu") == is_gpu ? strcol(9) : "") with labels \
             font (is_gpu ? bold(small_size) : sized(small_size)) textcolor rgb ink'
border = ', data index 1 using 1:2:($3 - $1):($4 - $2) with vectors nohead \
              linecolor rgb ink linewidth 2'
eval "plot " . cells . (has_border ? border : "")
