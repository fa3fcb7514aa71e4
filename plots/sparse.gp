large = 512 ** 3
series = "dense sparse"
figure(panel) = (panel == 1 ? column("bytes") : column("crossings_per_s")) * 1e-9
on_huge_mesh(panel) = column("bins") > large ? figure(panel) : NaN

set multiplot layout 1,2 title "Dense and sparse storage"
set key inside top left
set xlabel "share of the voxels that scored"
set logscale x
set offsets 0, 0, graph 0.25, 0
set yrange [0:*]
do for [panel=1:2] {
    set ylabel panel == 1 ? "memory for the sums (GB)" : "G crossings per second"
    plot for [n=1:2] "sparse.csv" \
             using "occupancy":(is("storage", word(series, n)) && column("bins") == large ? figure(panel) : NaN) \
             with linespoints linetype n title word(series, n) . ", 512³ voxels", \
         "" using "occupancy":(on_huge_mesh(panel)) with points linetype 3 pointsize 1.6 title "sparse, 4096³ voxels", \
         "" using "occupancy":(on_huge_mesh(panel)):"case" with labels left rotate by 60 offset 0.3,0.6 notitle
}
unset multiplot
