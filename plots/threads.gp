eval distinct("threads.csv", "workload", "workloads")
stats "threads.csv" using "threads" nooutput
set title "The openmp kernel against its thread count"
set xlabel "threads"
set ylabel "G crossings per second"
set xrange [0:STATS_max * 1.05]
set yrange [0:*]
speed(workload) = is("workload", workload) ? column("crossings_per_s") * 1e-9 : NaN
plot for [n=1:words(workloads)] "threads.csv" using "threads":(speed(word(workloads, n))):xtic(strcol("threads")) \
         with linespoints linetype n title word(workloads, n), \
     for [n=1:words(workloads)] "" \
         using "threads":(speed(word(workloads, n)) / column("ratio_to_sequential") * column("threads")) \
         with lines linetype n dashtype 2 title word(workloads, n) . ": sequential x threads"
