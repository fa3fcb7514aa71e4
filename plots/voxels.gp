eval distinct("voxels.csv", "kernel", "kernels")
set title "Time against the voxel count: a point source in a cube of 25.25 cm"
set xlabel "voxels"
set ylabel "nanoseconds per history"
set logscale xy
eval plot_kernels("voxels.csv", "voxels", "seconds_per_history", 1e9)
