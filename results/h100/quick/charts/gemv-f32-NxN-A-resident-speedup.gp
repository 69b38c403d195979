# Written by crossover. To draw it, in this folder: gnuplot gemv-f32-NxN-A-resident-speedup.gp (checksum 87ed83ae0a6bc0bd)
load "style.gp"
name = "gemv-f32-NxN-A-resident-speedup"
call "heading.gp" "title" "gemv f32 N×N"
call "heading.gp" "subtitle" "matrix resident · CPU: Intel(R) Xeon(R) Processor, 16 CPUs · GPU: NVIDIA H100 80GB HBM3"
tie = 0.05
x_title = "Size N"
x_low = 6.63455637; x_high = 4938.98886
x_tics = '("8" 8, "16" 16, "32" 32, "64" 64, "128" 128, "256" 256, "512" 512, "1k" 1024, "2k" 2048, "4k" 4096)'
y_title = "Speed-up over the CPU, like against like"
y_low = 0.000252321538; y_high = 50.4870007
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
call "range.gp" 6.63455637 2021.14021 "cpu" 65.6957592 "CPU wins with plain calls"
call "range.gp" 2021.14021 2637.05249 "unsure" 2419.74415 ""
call "range.gp" 2637.05249 4938.98886 "gpu" 3608.9296 "GPU"
call "crossover.gp" 2220.34328 1 "plain" "plain calls: GPU from about 2200"
call "crossover.gp" 1858.98221 2 "cublas" "cuBLAS, best setting: GPU from about 1900"
call "crossover.gp" 650.52319 3 "best" "tuned: GPU from about 650"
if (right < 210) { right = 210 }
kind = "speedup"
load "draw.gp"
