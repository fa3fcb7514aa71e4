set terminal pngcairo size 850,720 noenhanced font "sans,12"
set title "Flux of the point workload in the plane z = 0"
set xlabel "x (cm)"
set ylabel "y (cm)"
set cblabel "flux per source history (1/cm²); white: no score" offset 1
set size ratio -1
set autoscale fix
set logscale cb
set palette defined (0 "#440154", 1 "#3b528b", 2 "#21918c", 3 "#5ec962", 4 "#fde725")  # viridis
unset grid
unset datafile
set datafile separator comma
set datafile columnheaders
plot "flux.csv" using "x":"y":(column("flux") > 0 ? column("flux") : NaN) with image notitle
