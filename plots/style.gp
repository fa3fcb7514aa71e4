# Runs before each of the other scripts, in results/MACHINE. The picture goes to standard output.
set terminal pngcairo size 1200,700 noenhanced font "sans,12"
set datafile separator comma
set datafile columnheaders
set border 3 linecolor "#555555"
set tics nomirror
set format "%g"
set grid ytics linetype 1 linecolor "#dddddd"
set key outside right top Left reverse
set style fill solid 1 noborder

# Colours from the palettes of Okabe and Ito and of Paul Tol, which suit colour-blind readers.
colours = "#0072b2 #e69f00 #009e73 #d55e00 #56b4e9 #cc79a7 #000000 #999999 #882255 #332288 #44aa99 #999933"
points = "7 5 9 11 13 15 6 4 8 10"
do for [n=1:40] {
    set linetype n linecolor rgb word(colours, (n - 1) % words(colours) + 1) linewidth 2 \
        pointtype int(word(points, (n - 1) % words(points) + 1)) pointsize 1.2
}

# `eval distinct("file.csv", "column", "list")` sets list to the column's values, as words.
index_of(list, name) = int(sum [i=1:words(list)] (word(list, i) eq name ? i : 0))
with_word(list, name) = index_of(list, name) ? list : list . " " . name
distinct(file, column, list) = sprintf("%s = ''; stats '%s' using (%s = with_word(%s, strcol('%s')), 0) nooutput", \
                                       list, file, list, list, column)
is(column, name) = strcol(column) eq name
set datafile missing NaN  # so that a line joins the rows that a filter keeps

# A kernel has one colour in all plots. Those not listed follow, in the order of `kernels`.
known = "cuda-track cuda-track-naive openmp cuda-fused cuda-track+exact cuda-voxel sequential cuda-voxel-naive openmp+exact auto cuda-plain"
style_of(kernel) = index_of(known, kernel) ? index_of(known, kernel) : words(known) + index_of(kernels, kernel)

# A GPU's bars would dwarf a CPU's, so each has a panel.
processor_of(kernel) = kernel[1:4] eq "cuda" ? "GPU" : "CPU"
kernels_on(processor, list) = words(list) == 0 ? "" \
    : (processor_of(word(list, 1)) eq processor ? " " . word(list, 1) : "") \
      . kernels_on(processor, list[strstrt(list, word(list, 1)) + strlen(word(list, 1)):*])
processors_of(list) = (words(kernels_on("GPU", list)) ? "GPU" : "") . (words(kernels_on("CPU", list)) ? " CPU" : "")

# Bar n of `count`, in the group at x = group.
bar_width(count) = 0.8 / count
bar_centre(group, n, count) = group + bar_width(count) * (n - 0.5) - 0.4
label_groups(list) = sprintf("set xrange [0.5:words(%s) + 0.5]; set xtics scale 0 (); do for [g=1:words(%s)] { set xtics add (word(%s, g) g) }", \
                             list, list, list)

# `eval plot_kernels("file.csv", "x", "y", scale)` draws a line for each of `kernels`.
plot_kernels(file, x, y, scale) = sprintf("plot for [kernel in kernels] '%s' using '%s':(is('kernel', kernel) ? %g * column('%s') : NaN) with linespoints linetype style_of(kernel) title kernel", \
                                          file, x, scale, y)
