# Draws a CSV file as an SVG bar chart. The first column of text names the bars, and the first column of numbers is
# added up. With no numbers, the rows are counted.
function escaped(text) { gsub(/&/, "\\&amp;", text); gsub(/</, "\\&lt;", text); return text }
function label(x, y, text) { printf "<text x=\"%d\" y=\"%d\">%s</text>\n", x, y, escaped(text) }

BEGIN { FS = "[,;]"; maxBars = 12 }
{ gsub(/["\r]/, "") }
NR == 1 { split($0, heading); next }
NR == 2 {
  for (column = NF; column > 0; column--) if ($column ~ /^ *[0-9]+(\.[0-9]+)? *$/) amounts = column; else names = column
  if (!names) names = 1
}
NF {
  if (!($names in total)) order[++bars] = $names
  total[$names] += amounts ? $amounts : 1
  if (total[$names] > most) most = total[$names]
}
END {
  shown = bars < maxBars ? bars : maxBars
  printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"400\" height=\"%d\" font-family=\"sans-serif\">\n", shown * 36 + 52
  print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
  label(12, 28, bars ? (amounts ? heading[amounts] : "rows") " by " heading[names] (bars > shown ? ", first " shown : "") : "No rows")
  for (bar = 1; bar <= shown; bar++) {
    y = bar * 36 + 28; sum = total[order[bar]]; width = sum > 0 ? sum / most * 210 : 0
    printf "<rect x=\"120\" y=\"%d\" width=\"%d\" height=\"24\" fill=\"#d9432f\"/>\n", y - 18, width
    name = order[bar]; if (length(name) > 12) { name = substr(name, 1, 11); sub(/[^ -~]+$/, "", name); name = name "…" }
    label(12, y, name); label(width + 128, y, sum)
  }
  print "</svg>"
}
