eval distinct("robustness.csv", "case", "cases")
eval distinct("robustness.csv", "kernel", "kernels")
count = words(kernels)
set title "Variations on the point workload"
set ylabel "G crossings per second"
set yrange [0:*]
eval label_groups("cases")
plot for [n=1:count] "robustness.csv" \
         using (bar_centre(index_of(cases, strcol("case")), n, count)) \
              :(is("kernel", word(kernels, n)) ? column("crossings_per_s") * 1e-9 : NaN):(bar_width(count)) \
         with boxes linetype style_of(word(kernels, n)) title word(kernels, n)
