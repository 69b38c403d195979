# How every chart looks. A chart's own script loads this first, and draw.gp last.
reset
set encoding utf8

formats = "svg png"    # "pdf" works too
png_scale = 1.5
font_name = "sans-serif"    # an SVG is shown with the fonts of whoever opens it

# Lengths are in pixels of the SVG. The page grows around the plot to hold the text.
plot_width = 600; plot_height = 360
left = 84; right = 140; bottom = 60
title_size = 16; text_size = 12; small_size = 10; flag_height = 17
y_title_at = 20; key_row_height = 22

ink = "#222222"; soft_ink = "#555555"; grid_ink = "#E8000000"

# A backend's colour, and its gnuplot point type. Those of the CPU are warm and hollow, those of
# the GPU cool and solid, from the colour-blind safe palettes of Okabe and Ito, and of Tol.
looks = "openblas   #D55E00  6 " . \
        "fftw       #CC3311  4 " . \
        "mkl        #A04000  8 " . \
        "libxsmm    #B8860B 10 " . \
        "qsort      #997700  8 " . \
        "radix      #882255 10 " . \
        "vqsort     #E69F00 12 " . \
        "simd       #882255 10 " . \
        "plain      #2A2AD0  5 " . \
        "cublas     #0072B2  7 " . \
        "cufft      #0072B2  7 " . \
        "cusolver   #0072B2  9 " . \
        "cuda       #3399CC  7 " . \
        "clblast    #117788  7 " . \
        "vkfft      #117788  7 " . \
        "opencl     #66AACC  7 " . \
        "kernels    #009E73  9 " . \
        "direct     #AA4499 13 " . \
        "persistent #222222 11 " . \
        "cub        #0072B2  7 " . \
        "thrust     #44AA99  5 "
# Any other backend gets one of each of these, chosen by its name.
spare_colours = "#666666 #999933 #CC6677 #6699CC #663333"
spare_points = "1 2 3 14"

look_at(b) = int(sum [n=0:words(looks)/3 - 1] (word(looks, 3*n + 1) eq b ? 3*n + 1 : 0))
hash(b) = int(sum [n=1:strlen(b)] n * strstrt("abcdefghijklmnopqrstuvwxyz0123456789", b[n:n]))
spare(list, b) = word(list, hash(b) % words(list) + 1)
colour(b) = b eq "best" ? ink : look_at(b) ? word(looks, look_at(b) + 1) : spare(spare_colours, b)
point(b) = int(look_at(b) ? word(looks, look_at(b) + 2) : spare(spare_points, b))
point_size(b) = point(b) >= 8 ? 0.85 : 0.75    # triangles and diamonds look smaller

# By winner: "cpu", "gpu", or undecided.
shade(w) = w eq "cpu" ? "#FDF3E7" : w eq "gpu" ? "#DFECF7" : "#F0F0F0"
shade_ink(w) = w eq "cpu" ? "#9C4400" : w eq "gpu" ? "#00517F" : soft_ink

# Upload, launch and wait, compute, download.
phase_colours = "#88CCEE #E4E4E4 #117733 #DDAA33"
phase_inks = "#222222 #222222 #FFFFFF #222222"

sized(size) = sprintf(",%g", size)
bold(size) = font_name . " Bold" . sized(size)

# These tell the settings of one backend apart.
set dashtype 2 (5, 5); set dashtype 3 (1, 5); set dashtype 4 (7, 5, 1, 5)

set border 3 linecolor rgb soft_ink linewidth 1
set tics out nomirror scale 0.6, 0 textcolor rgb ink
set grid xtics ytics back linetype 1 linecolor rgb grid_ink linewidth 1
set key Left reverse samplen 3 spacing 1.2 textcolor rgb ink

# What heading.gp and crossover.gp have added so far.
array heading[64]; array heading_role[64]
headings = 0; flag_rows = 0
# What a narrow chart changes.
is_narrow = 0; key_rows = 0; flags_fly_left = 0
