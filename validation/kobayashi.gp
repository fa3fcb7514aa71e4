# The Kobayashi problems: fluxes above, and below each difference as a share of what would miss.
set terminal pngcairo size 1500,900 noenhanced font "sans,12"
cases = "absorber scattering"
counts = "30 16 22"
number(p, n) = strcol("problem") eq sprintf("kobayashi%d_%s", p, word(cases, n)) ? column("number") : NaN
limit(sd, reference_sd, allowance) = 4 * sqrt(sd**2 + reference_sd**2) + allowance
set multiplot layout 2,3 columnsfirst title "Kobayashi void problems: 2 cm voxels against published point fluxes"
set key inside left bottom samplen 2
set lmargin 11
set xlabel "point, in published order"
do for [p=1:3] {
    set xrange [0:word(counts, p) + 1]
    set title "problem ".p
    set logscale y
    set format y "%g"
    set yrange [1e-8:20]
    set ylabel "flux (1/cm² s)"
    plot for [n=1:2] "validation.csv" using (number(p, n)):"reference" with points pointtype 6 \
             pointsize 2 linecolor "#555555" linewidth 1 title (n == 1 ? "published" : ""), \
         for [n=1:2] "" using (number(p, n)):"value":"sd" with yerrorbars linetype n \
             pointsize 0.9 title word(cases, n)

    unset title
    unset logscale y
    set yrange [-1.8:1.3]
    set ylabel "(tally - published) / limit"
    plot for [side=-1:1:2] side with lines linecolor "#555555" dashtype 2 linewidth 1 \
             title (side > 0 ? "limit: 4 deviations + allowance" : ""), \
         for [n=1:2] "validation.csv" using (number(p, n)):((column("value") - column("reference")) / \
             limit(column("sd"), column("reference_sd"), column("allowance"))) \
             with points linetype n title word(cases, n)
}
unset multiplot
