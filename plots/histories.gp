eval distinct("histories.csv", "kernel", "kernels")
set title "Time of one call on the point workload, from pageable segments to sums in host memory"
set xlabel "histories"
set ylabel "milliseconds"
set logscale xy
set linetype style_of("auto") dashtype 2 pointtype 6 pointsize 2.5
eval plot_kernels("histories.csv", "histories", "seconds", 1e3)
