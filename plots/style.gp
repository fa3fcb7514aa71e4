# Runs before each of the other scripts, in results/MACHINE. The picture goes to standard output.
set terminal pngcairo size 1200,700 noenhanced font "sans,12"
set datafile separator comma
set datafile columnheaders
set border 3 linecolor "#555555"
set tics nomirror
set grid ytics linetype 1 linecolor "#dddddd"
set key outside right top Left reverse
set style fill solid 1 noborder

# The palette of Okabe and Ito, for colour-blind readers. Lines also differ in their points.
colours = "#0072b2 #e69f00 #009e73 #d55e00 #56b4e9 #cc79a7 #000000 #999999 #f0e442"
points = "7 5 9 11 13 15 6 4 8 10"
do for [n=1:40] {
    set linetype n linecolor rgb word(colours, (n - 1) % words(colours) + 1) linewidth 2 \
        pointtype int(word(points, (n - 1) % words(points) + 1)) pointsize 1.2
}
