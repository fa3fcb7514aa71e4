eval distinct("ablation.csv", "workload", "workloads")
eval distinct("ablation.csv", "kernel", "kernels")

set terminal pngcairo size 1200,450 * words(kernels) noenhanced font "sans,12"
set multiplot layout words(kernels),1
set ylabel "speed, per cent of the whole kernel's"
do for [kernel in kernels] {
    techniques = ""
    set autoscale
    stats "ablation.csv" using (techniques = is("kernel", kernel) && !is("without", "nothing") \
                                ? with_word(techniques, strcol("without")) : techniques, 0) nooutput
    count = words(techniques)
    eval label_groups("workloads")
    set yrange [0:*]
    set title kernel . " with one technique switched off: the lower the bar, the more it gives"
    plot for [n=1:count] "ablation.csv" \
             using (bar_centre(index_of(workloads, strcol("workload")), n, count)) \
                  :(is("kernel", kernel) && is("without", word(techniques, n)) ? 100 * column("relative_speed") : NaN) \
                  :(bar_width(count)) \
             with boxes linetype n title "without " . word(techniques, n), \
         100 linecolor "#444444" dashtype 2 title "with all"
}
unset multiplot
