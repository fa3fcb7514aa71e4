eval distinct("shares.csv", "workload", "workloads")
eval distinct("shares.csv", "kernel", "kernels")
# With a GPU, leave out the CPU, whose ceilings differ, and the kernels too slow to show.
hidden = index_of(kernels, "cuda-track") ? "sequential openmp openmp+exact cuda-voxel-naive cuda-voxel" : ""
columns = "share_of_atomics share_of_reading"

set terminal pngcairo size 1300,900 noenhanced font "sans,12"
set multiplot layout 2,1
eval label_groups("workloads")
set yrange [0:*]
set ylabel "per cent"
do for [panel=1:2] {
    set title panel == 1 ? "Crossings per second, against atomic adds in cache" \
                         : "Time to read the segments once, against the kernel's time"
    if (panel == 2) { hidden = hidden . " cuda-fused" }  # which reads no segments
    shown = ""
    do for [kernel in kernels] {
        if (!index_of(hidden, kernel)) { shown = shown . " " . kernel }
    }
    count = words(shown)
    plot for [n=1:count] "shares.csv" \
             using (bar_centre(index_of(workloads, strcol("workload")), n, count)) \
                  :(is("kernel", word(shown, n)) ? 100 * column(word(columns, panel)) : NaN) \
                  :(bar_width(count)) \
             with boxes linetype style_of(word(shown, n)) title word(shown, n), \
         100 linecolor "#444444" dashtype 2 title "ceiling"
}
unset multiplot
