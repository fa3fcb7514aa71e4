eval distinct("agreement.csv", "workload", "workloads")
eval distinct("agreement.csv", "kernel", "kernels")
count = words(kernels)
lowest = 1e-8
clamped(share) = share < lowest ? lowest : share > 100 ? 100 : share

set title "The worst bin of each kernel: its difference from sequential, over the allowance"
set ylabel "share of the allowance (equal results are drawn at 1e-8)"
set logscale y
set yrange [lowest / 3:300]
eval label_groups("workloads")
plot for [n=1:count] "agreement.csv" \
         using (bar_centre(index_of(workloads, strcol("workload")), n, count)) \
              :(is("kernel", word(kernels, n)) ? clamped(column("share_of_allowance")) : NaN) \
         with points linetype style_of(word(kernels, n)) title word(kernels, n), \
     1 linecolor "#444444" dashtype 2 title "limit"
