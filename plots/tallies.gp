eval distinct("tallies.csv", "case", "cases")
eval distinct("tallies.csv", "workload", "workloads")
eval distinct("tallies.csv", "kernel", "kernels")
processors = processors_of(kernels)

set terminal pngcairo size 700 * words(workloads),500 * words(processors) noenhanced font "sans,12"
set multiplot layout words(processors),words(workloads)
set key inside right top
set ylabel "G crossings per second"
do for [processor in processors] {
    shown = kernels_on(processor, kernels)
    count = words(shown)
    set autoscale
    stats "tallies.csv" using (index_of(shown, strcol("kernel")) ? column("crossings_per_s") * 1e-9 : NaN) nooutput
    set yrange [0:1.2 * STATS_max]
    eval label_groups("cases")
    set xtics rotate by 45 right
    do for [workload in workloads] {
        set title "Real tallies on the " . processor . ": " . workload
        plot for [n=1:count] "tallies.csv" \
                 using (bar_centre(index_of(cases, strcol("case")), n, count)) \
                      :(is("workload", workload) && is("kernel", word(shown, n)) ? column("crossings_per_s") * 1e-9 : NaN) \
                      :(bar_width(count)) \
                 with boxes linetype style_of(word(shown, n)) title word(shown, n)
    }
}
unset multiplot
