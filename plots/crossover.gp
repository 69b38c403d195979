# call "crossover.gp" SIZE ROW BACKEND TEXT
# Marks a crossover with a pole, and flies its label in that row above the plot.
if (ARGV[2] > flag_rows) { flag_rows = ARGV[2] }
flag_y = 1 + (ARGV[2] * flag_height - 6.0) / plot_height
set arrow from first ARGV[1], graph 0 to first ARGV[1], graph flag_y + 6.0 / plot_height \
    nohead back linecolor rgb colour(ARG3) linewidth 1 dashtype (4, 4)
flag = 'ARG4 at first ARGV[1], graph flag_y front textcolor rgb colour(ARG3)'
if (flags_fly_left) {
    set label @flag right offset graph -5.0 / plot_width, 0
} else {
    set label @flag left offset graph 5.0 / plot_width, 0
}
