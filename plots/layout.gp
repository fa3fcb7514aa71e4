eval distinct("layout.csv", "kernel", "kernels")
set terminal pngcairo size 1200,450 * words(kernels) noenhanced font "sans,12"
set multiplot layout words(kernels),2
set key inside right top
set ylabel "G crossings per second"
set logscale x
set yrange [0:*]
set offsets 0, 0, graph 0.15, 0
do for [kernel in kernels] {
    do for [varied in "groups responses"] {
        layouts = varied eq "groups" ? "voxel-major group-major" : "voxel-major"
        set title kernel . ", 64³ voxels"
        set xlabel varied eq "groups" ? "energy groups" : "responses"
        if (varied eq "groups") { set xtics (1, 4, 16, 47, 175) } else { set xtics (1, 2, 4, 8, 16) }
        set xrange [0.9:varied eq "groups" ? 200 : 18]
        plot for [n=1:words(layouts)] "layout.csv" \
                 using "count":(is("kernel", kernel) && is("varied", varied) && is("layout", word(layouts, n)) \
                                ? column("crossings_per_s") * 1e-9 : NaN) \
                 with linespoints linetype n title word(layouts, n)
    }
}
unset multiplot
