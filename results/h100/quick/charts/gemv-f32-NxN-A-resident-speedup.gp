# Written by crossover. To draw it, in this folder: gnuplot gemv-f32-NxN-A-resident-speedup.gp (checksum 560e6a9567154ae8)
load "style.gp"
name = "gemv-f32-NxN-A-resident-speedup"
call "heading.gp" "title" "gemv f32 N×N"
call "heading.gp" "subtitle" "matrix resident · CPU: Intel(R) Xeon(R) Processor, 16 CPUs · GPU: NVIDIA H100 80GB HBM3"
tie = 0.05
x_title = "Size N"
x_low = 6.63455637; x_high = 4938.98886
x_tics = '("8" 8, "16" 16, "32" 32, "64" 64, "128" 128, "256" 256, "512" 512, "1k" 1024, "2k" 2048, "4k" 4096)'
y_title = "Speed-up over the CPU, like against like"
y_low = 0.000625963508; y_high = 39.3693357
y_tics = '("0.001×" 0.001, "0.01×" 0.01, "0.1×" 0.1, "1×" 1, "10×" 10)'
array backend[5]; array legend[5]; array dash[5]
backend[1] = "plain"
legend[1] = "cuBLAS, plain call"
dash[1] = 1
backend[2] = "cublas"
legend[2] = "cuBLAS, best setting"
dash[2] = 1
backend[3] = "direct"
legend[3] = "direct"
dash[3] = 1
backend[4] = "kernels"
legend[4] = "kernels"
dash[4] = 1
backend[5] = "persistent"
legend[5] = "persistent"
dash[5] = 1
call "range.gp" 6.63455637 2335.78081 "cpu" 71.3602387 "CPU wins with plain calls"
call "range.gp" 2335.78081 2399.78666 "unsure" 2367.56745 ""
call "range.gp" 2399.78666 2418.48341 "cpu" 2409.1169 ""
call "range.gp" 2418.48341 2860.91257 "unsure" 2721.38422 ""
call "range.gp" 2860.91257 4938.98886 "gpu" 3758.99127 "GPU"
call "crossover.gp" 2588.66075 1 "plain" "plain calls: GPU from about 2600"
call "crossover.gp" 2297.24684 2 "cublas" "cuBLAS, best setting: GPU from about 2300"
call "crossover.gp" 767.539438 3 "best" "tuned: GPU from about 770"
if (right < 229) { right = 229 }
kind = "speedup"
load "draw.gp"
