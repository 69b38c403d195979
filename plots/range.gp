# call "range.gp" FROM TO WINNER TEXT_AT TEXT
# Shades the sizes that one side wins, and names them.
set object rectangle from first ARGV[1], graph 0 to first ARGV[2], graph 1 behind \
    fillcolor rgb shade(ARG3) fillstyle solid noborder
set label ARG5 at first ARGV[4], graph 1 - 14.0 / plot_height center front \
    font bold(text_size) textcolor rgb shade_ink(ARG3)
