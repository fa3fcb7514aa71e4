eval distinct("transfer.csv", "workload", "workloads")
memories = "pinned pageable"
columns = "transfer_share share_of_host_to_device"

set multiplot layout 1,2 title "cuda-track on segments in host memory"
eval label_groups("workloads")
set key below center horizontal
set yrange [0:110]
set ylabel "per cent"
do for [panel=1:2] {
    set title panel == 1 ? "The transfer's share of the time" : "Speed, against a bare copy from pinned memory"
    plot for [n=1:2] "transfer.csv" \
             using (bar_centre(index_of(workloads, strcol("workload")), n, 2)) \
                  :(is("memory", word(memories, n)) ? 100 * column(word(columns, panel)) : NaN) \
                  :(bar_width(2)) \
             with boxes linetype n title word(memories, n) . " memory"
}
unset multiplot
