#!/bin/sh
awk -F, 'NR > 1 { cups += $3 } END { print cups " cups sold" }' "${1:-data/sales.csv}"
