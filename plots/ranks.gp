stats "ranks.csv" using "ranks" nooutput
stats "ranks.csv" using "seconds" every ::0::0 name "alone" nooutput
set title "A fixed run of the sequential kernel on MPI ranks of one host"
set xlabel "ranks"
set ylabel "seconds, without start-up and output"
set logscale xy
set xrange [0.9:STATS_max * 1.1]
plot "ranks.csv" using "ranks":"seconds":xtic(strcol("ranks")) with linespoints linetype 1 title "in all", \
     "" using "ranks":"scoring_seconds" with linespoints linetype 2 title "walk and tally", \
     "" using "ranks":(column("ranks") > 1 ? column("reduction_seconds") : NaN) with linespoints linetype 3 title "reduction", \
     alone_max / x linecolor "#444444" dashtype 2 title "perfect scaling"
