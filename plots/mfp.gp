eval distinct("mfp.csv", "kernel", "kernels")
set title "Time against the mean free path: a point source in 101 x 101 x 101 voxels of 0.25 cm"
set xlabel "mean free path (cm)"
set ylabel "nanoseconds per history"
set logscale xy
set xrange [0.08:40]
eval plot_kernels("mfp.csv", "mean_free_path", "seconds_per_history", 1e9)
