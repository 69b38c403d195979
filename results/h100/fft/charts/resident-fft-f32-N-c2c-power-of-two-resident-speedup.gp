# Written by crossover. To draw it, in this folder: gnuplot resident-fft-f32-N-c2c-power-of-two-resident-speedup.gp (checksum b620bf7d612d7b48)
load "style.gp"
name = "resident-fft-f32-N-c2c-power-of-two-resident-speedup"
call "heading.gp" "title" "resident: fft f32 N c2c, powers of two"
call "heading.gp" "subtitle" "all data resident · CPU: Intel(R) Xeon(R) Processor, 16 CPUs · GPU: NVIDIA H100 80GB HBM3"
tie = 0.05
x_title = "Size N"
x_low = 5.38893431; x_high = 6226543.15
x_tics = '("16" 16, "64" 64, "256" 256, "1k" 1024, "4k" 4096, "16k" 16384, "64k" 65536, "256k" 262144, "1M" 1048576, "4M" 4194304)'
y_title = "Speed-up over the CPU, like against like"
y_low = 0.00098555558; y_high = 91.6639008
y_tics = '("0.001×" 0.001, "0.01×" 0.01, "0.1×" 0.1, "1×" 1, "10×" 10)'
array backend[3]; array legend[3]; array dash[3]
backend[1] = "plain"
legend[1] = "cuFFT, plain call"
dash[1] = 1
backend[2] = "cufft"
legend[2] = "cuFFT, best setting"
dash[2] = 1
backend[3] = "kernels"
legend[3] = "kernels"
dash[3] = 1
call "range.gp" 5.38893431 8192 "cpu" 204.059643 "CPU wins with plain calls"
call "range.gp" 8192 19912.2235 "unsure" 11979.538 ""
call "range.gp" 19912.2235 6226543.15 "gpu" 352114.071 "GPU wins with plain calls"
call "crossover.gp" 14487.1591 1 "plain" "plain calls: GPU from 16384 or 32768"
call "crossover.gp" 9905.96778 2 "cufft" "cuFFT, best setting: GPU from 8192 or 16384"
call "crossover.gp" 7727.00787 3 "best" "tuned: GPU from 8192 or 16384"
if (right < 200) { right = 200 }
kind = "speedup"
load "draw.gp"
