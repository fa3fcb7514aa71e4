# The point source in an infinite medium: path length by shell, and the difference in deviations.
set terminal pngcairo size 1200,900 noenhanced font "sans,12"
ratios = "0 0.5 0.9"
radius(n) = strcol("problem") eq "point_source_c".word(ratios, n) ? (column("number") - 0.5) / 2 : NaN
set multiplot layout 2,1 title "Isotropic point source in an infinite medium, mean free path 1 cm"
set lmargin 12
set rmargin 26
set xrange [0:8]
set xlabel "middle radius of the shell (cm)"

set logscale y
set format y "%g"
set yrange [1e-4:2]
set ylabel "path length per history (cm)"
plot for [n=1:3] "validation.csv" using (radius(n)):"reference" with lines \
         linecolor "#999999" linewidth 1 title (n == 1 ? "Case's solution" : ""), \
     for [n=1:3] "" using (radius(n)):"value":"sd" with yerrorbars linetype n \
         title "tally, c = ".word(ratios, n)

unset logscale y
set yrange [-6:6]
set ylabel "tally - reference (deviations)"
plot for [side=-4:4:8] side with lines linecolor "#555555" dashtype 2 linewidth 1 \
         title (side > 0 ? "limit" : ""), \
     for [n=1:3] "validation.csv" using (radius(n)):"deviations" with points linetype n \
         title "c = ".word(ratios, n)
unset multiplot
