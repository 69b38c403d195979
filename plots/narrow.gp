# Loaded after style.gp, for a chart that a phone can show: the key goes beneath the plot.
is_narrow = 1
plot_width = 280; plot_height = 290
left = 72; right = 16; bottom = 56
title_size = 15; y_title_at = 14
