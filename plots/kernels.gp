eval distinct("kernels.csv", "workload", "workloads")
eval distinct("kernels.csv", "kernel", "kernels")
eval distinct("ceilings.csv", "name", "ceilings")
processors = processors_of(kernels)

set terminal pngcairo size 1400,(words(processors) == 2 ? 900 : 600) noenhanced font "sans,12"
set multiplot layout words(processors),1
set rmargin 30
set lmargin 10
set ylabel "G crossings per second"
do for [processor in processors] {
    prefix = processor eq "CPU" && index_of(ceilings, "cpu_atomics_in_cache") ? "cpu_" : ""
    set autoscale
    stats "ceilings.csv" using (is("name", prefix . "atomics_in_cache") ? column("value") : NaN) name "cache" nooutput
    stats "ceilings.csv" using (is("name", prefix . "atomics_in_dram") ? column("value") : NaN) name "dram" nooutput
    shown = kernels_on(processor, kernels)
    count = words(shown)
    set title "Speed of each " . processor . " kernel, on segments in its own memory"
    set key at screen 0.995, graph 1 right top
    set yrange [0:*]
    eval label_groups("workloads")
    plot for [n=1:count] "kernels.csv" \
             using (bar_centre(index_of(workloads, strcol("workload")), n, count)) \
                  :(is("kernel", word(shown, n)) ? column("crossings_per_s") * 1e-9 : NaN):(bar_width(count)) \
             with boxes linetype style_of(word(shown, n)) title word(shown, n), \
         cache_max * 1e-9 linecolor "#444444" dashtype 2 title "atomic adds in cache", \
         dram_max * 1e-9 linecolor "#444444" dashtype 3 title "atomic adds in DRAM"
}
unset multiplot
