eval distinct("files.csv", "reader", "readers")
set terminal pngcairo size 800,600 noenhanced font "sans,12"
set title "From a track file in the page cache to the result"
set xlabel "reader"
set ylabel "MB of file per second"
set yrange [0:*]
set offsets 0, 0, graph 0.08, 0
eval label_groups("readers")
plot "files.csv" using ($0 + 1):"megabytes_per_s":(0.6) with boxes linetype 1 notitle, \
     "" using ($0 + 1):"megabytes_per_s":(sprintf("%.0f", column("megabytes_per_s"))) with labels offset 0,0.8 notitle
