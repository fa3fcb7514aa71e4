eval distinct("statistics.csv", "kernel", "kernels")
eval distinct("statistics.csv", "voxels", "meshes")
set title "The cost of statistics: the same histories, up to a batch for each"
set xlabel "batches"
set ylabel "milliseconds, with the ends of the batches"
set logscale xy
plot for [kernel in kernels] for [n=1:words(meshes)] "statistics.csv" \
         using "batches":(is("kernel", kernel) && is("voxels", word(meshes, n)) ? 1e3 * column("seconds") : NaN) \
         with linespoints linetype style_of(kernel) dashtype n pointtype 8 - n \
         title sprintf("%s, %.1f M voxels", kernel, word(meshes, n) * 1e-6)
