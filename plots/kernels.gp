eval distinct("kernels.csv", "workload", "workloads")
eval distinct("kernels.csv", "kernel", "kernels")
stats "ceilings.csv" using (is("name", "atomics_in_cache") ? column("value") : NaN) name "cache" nooutput
stats "ceilings.csv" using (is("name", "atomics_in_dram") ? column("value") : NaN) name "dram" nooutput
stats "kernels.csv" using "crossings_per_s" name "speed" nooutput
bottom = 10 ** floor(log10(speed_min * 1e-9) - 0.1)
count = words(kernels)

set terminal pngcairo size 1400,700 noenhanced font "sans,12"
set title "Speed of each kernel, on segments in its own memory"
set ylabel "G crossings per second"
set logscale y
set yrange [bottom:10 ** ceil(log10(1.2e-9 * (speed_max > cache_max ? speed_max : cache_max)))]
eval label_groups("workloads")
plot for [n=1:count] "kernels.csv" \
         using (x = bar_centre(index_of(workloads, strcol("workload")), n, count)) \
              :(y = is("kernel", word(kernels, n)) ? column("crossings_per_s") * 1e-9 : NaN) \
              :(x - bar_width(count) / 2):(x + bar_width(count) / 2):(bottom):(y) \
         with boxxyerror linetype style_of(word(kernels, n)) title word(kernels, n), \
     cache_max * 1e-9 linecolor "#444444" dashtype 2 title "atomic adds in cache", \
     dram_max * 1e-9 linecolor "#444444" dashtype 3 title "atomic adds in DRAM"
